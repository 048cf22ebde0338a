// For a large log the secret rules run on the second core, while the first reads on.
import { KIB } from '../limits.ts'
import { type Call, helperFor } from '../pass/second-core.ts'
import { Detector, type Findings, type Scanner } from './secrets/detector.ts'

const BATCH_CHARS = 256 * KIB
/** What a call costs beside its text. */
const CALL_CHARS = 32
const SHORT_CHARS = 64
const CALLS_KEPT = 4000

type Helper = NonNullable<ReturnType<typeof helperFor>>
type Finishing = Scanner & { finish(): Findings | Promise<Findings> }

/** Most of a log's strings are keys, names and ids that have come before, and a second search finds nothing new. */
function skippingRepeats(scanner: Finishing): Finishing {
  const seen = new Set<string>()
  function isNew(call: string) {
    if (seen.size > CALLS_KEPT) seen.clear()
    return !seen.has(call) && Boolean(seen.add(call))
  }
  const [scan, addOwnId] = [scanner.scan.bind(scanner), scanner.addOwnId.bind(scanner)]
  scanner.scan = (text, key, origin) =>
    (text.length > SHORT_CHARS || Boolean(origin) || isNew(`${key ?? ''}\n${text}`)) && scan(text, key, origin)
  scanner.addOwnId = (id) => isNew(id) && addOwnId(id)
  return scanner
}

/** Both ways find the same, in the same order. */
export function scannerFor(file: Blob) {
  const helper = helperFor(file)
  return skippingRepeats(helper ? onSecondCore(helper) : new Detector())
}

function onSecondCore(helper: Helper): Finishing {
  const answers: Promise<unknown>[] = []
  let [calls, chars] = [[] as Call[], 0]

  const queued =
    (name: keyof Scanner) =>
    (...args: unknown[]) => {
      calls.push([name, ...args])
      chars += CALL_CHARS + (typeof args[0] === 'string' ? args[0].length : 0)
      if (chars < BATCH_CHARS) return
      answers.push(helper(calls))
      // A failure comes out at the end, so that no text goes unsearched.
      answers.at(-1)?.catch(() => undefined)
      ;[calls, chars] = [[], 0]
    }

  return {
    add: queued('add'),
    addOwnId: queued('addOwnId'),
    addWorkspace: queued('addWorkspace'),
    scan: queued('scan'),
    scanForSure: queued('scanForSure'),
    scanTogether: queued('scanTogether'),
    finish: async () => (await Promise.all([...answers, helper([...calls, ['finish']], true)])).at(-1) as Findings,
  }
}
