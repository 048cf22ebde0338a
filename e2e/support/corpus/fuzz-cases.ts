// Small logs with blind damage, and what must hold whatever that was. The label of a case fixes its bytes.
import { isDeepStrictEqual } from 'node:util'
import { diagnoseLog, indexLog, repairLog } from '../../../workers/engine/index.ts'
import { faultsOf, judgeBytes, readEvents } from '../judge/judge.ts'
import { messageOf, textsIn } from '../judge/messages.ts'
import { asSubagent, forked } from './edits.ts'
import { withEveryEvent } from './every-event.ts'
import { atVersion, type Log } from './log.ts'
import { BYTE_MUTATIONS, renumbered, ROW_MUTATIONS } from './mutations.ts'
import { makeRng, type Rng } from './random.ts'
import { fileName, jsonl, rowsOf, zframe } from './storage.ts'
import { newSession } from './writer.ts'

const HONEST_REFUSALS = ['empty', 'all-zeros', 'not-a-log', 'other-json', 'unknown-version']
const TOO_SLOW_MS = 10_000

export interface FuzzCase {
  name: string
  bytes: Buffer
  mutations: string[]
  /** The texts of the prompts and replies whose row can still be read. */
  readable: string[]
}

export type Healthy = Pick<Log, 'version' | 'header' | 'events'>

function smallLog(rng: Rng): Healthy {
  const writer = newSession(rng, { reasoningWords: 5, replyWords: 8, resultLines: 1 })
  const sometimes = () => !rng.int(0, 3)
  for (let turn = 1, turns = rng.int(1, 4); turn <= turns; turn++) {
    const calls = rng.pick([[], [1], [2], [1, 1]])
    writer.turn({ calls, retries: rng.pick([0, 0, 2]), ptc: sometimes(), steers: sometimes(), queuesNext: sometimes() })
    if (turn === 1 && sometimes()) withEveryEvent(writer)
    if (turn > 1 && rng.int(0, 1)) writer.compact()
    if (sometimes()) writer.add('session/end-seed', {})
  }
  const log = atVersion(writer, rng.int(0, 4))
  if (writer.queued || !sometimes()) return log
  return rng.int(0, 2) ? forked(log, rng) : asSubagent(log, rng, { version: 3, mode: 'one-shot', provider: 'spawn' })
}

function readableIn(text: Buffer) {
  return text
    .toString()
    .split('\n')
    .flatMap((line) => {
      try {
        const row = JSON.parse(line)
        return ['user/message', 'assistant/message'].includes(row.type)
          ? textsIn(messageOf(row).content).map((text) => text.toWellFormed())
          : []
      } catch {
        return []
      }
    })
}

/** `logs` take the place of the scripted ones. */
export function makeFuzzCase(label: string, logs?: Healthy[]): FuzzCase {
  const rng = makeRng(label)
  const log = structuredClone(logs ? rng.pick(logs) : smallLog(rng))
  const mutations: string[] = []
  function draw(table, names = Object.keys(table)) {
    mutations.push(rng.pick(names))
    return table[mutations.at(-1)]
  }
  const layers = rng.pick([
    ['rows'],
    ['rows'],
    ['rows'],
    ['events'],
    ['text'],
    ['frames'],
    ['events', 'rows', 'text', 'frames'],
  ])
  const times = (layer: string) =>
    layers.includes(layer) ? rng.pick([1, 1, layers.length > 1 ? 0 : rng.int(2, 4)]) : 0

  for (let left = times('events'); left--;) {
    draw(ROW_MUTATIONS, ['lostRows', 'repeatedRows', 'movedRows'])(log.events, rng)
    log.events = renumbered(log.events, rng)
    mutations.push('renumbered')
  }
  const rows = JSON.parse(JSON.stringify(rowsOf(log)))
  for (let left = times('rows'); left--;) draw(ROW_MUTATIONS)(rows, rng)

  const writes = [rows.splice(0, 1)]
  while (rows.length) writes.push(rows.splice(0, rng.int(1, 12)))
  const texts = writes.map((write) => Buffer.from(jsonl(write)))
  function damageOne(parts: Buffer[]) {
    const at = rng.int(0, parts.length - 1)
    parts[at] = draw(BYTE_MUTATIONS)(parts[at], rng)
    return at
  }
  for (let left = times('text'); left--;) damageOne(texts)
  if (!layers.includes('frames') && !rng.int(0, 3)) {
    const bytes = Buffer.concat(texts)
    return { name: fileName(log.version, ''), bytes, mutations, readable: readableIn(bytes) }
  }
  const frames = texts.map((text) => zframe(text))
  for (let left = times('frames'); left--;) texts[damageOne(frames)] = Buffer.from('\n')
  return {
    name: fileName(log.version),
    bytes: Buffer.concat(frames),
    mutations,
    readable: readableIn(Buffer.concat(texts)),
  }
}

async function repair(bytes: Uint8Array, name: string) {
  const outcome = await repairLog(new Blob([bytes]), { keepId: true, hints: { fileName: name } })
  return outcome.ok
    ? { ...outcome.value, name: outcome.value.path[2], bytes: await outcome.value.file.bytes() }
    : outcome
}

async function* brokenPromises({ name, bytes, readable }: FuzzCase) {
  const hints = { fileName: name }
  const [diagnosis, index] = [
    await diagnoseLog(new Blob([bytes]), { hints }),
    await indexLog(new Blob([bytes]), { hints }),
  ]
  if (!isDeepStrictEqual(diagnosis.value?.findingCounts, index.value?.summary.findingCounts))
    yield 'the index disagrees with the diagnosis'
  if (diagnosis.value?.health === 'healthy') {
    const [fault] = faultsOf({ ...(await judgeBytes(bytes, name)), healedByDsh: false })
    if (fault) yield `called healthy: ${fault}`
  }

  const once = await repair(bytes, name)
  if (once.refusal) {
    const isHonest =
      HONEST_REFUSALS.includes(once.refusal.code) && (once.refusal.code === 'unknown-version' || !readable.length)
    if (!isHonest) yield `refused: ${JSON.stringify(once.refusal)}`
    return
  }
  const verdict = await judgeBytes(once.bytes, once.name, { texts: true })
  const [fault] = faultsOf(verdict)
  if (fault) return yield `DSH refuses the repair: ${fault}`
  const lost = readable.find((text) => !verdict.transcript.some((message) => message.text.includes(text)))
  if (lost) yield `lost ${JSON.stringify(lost.slice(0, 60))}`

  const twice = await repair(once.bytes, once.name)
  if (twice.findings?.length) yield `the repair has the finding ${twice.findings[0].code}`
  else if (!twice.bytes || !isDeepStrictEqual(readEvents(twice.bytes), readEvents(once.bytes)))
    yield 'a second repair changed the log'
}

/** Empty if the engine kept its promises. Call `startEngine` first. */
export async function faultsOnFuzzCase(damaged: FuzzCase) {
  const start = performance.now()
  const faults = await Array.fromAsync(brokenPromises(damaged)).catch((error) => [
    `threw ${error.stack.split('\n', 2).join()}`,
  ])
  return performance.now() - start > TOO_SLOW_MS ? [...faults, 'too slow'] : faults
}
