// Asks DSH's own published code whether a session log loads, resumes and upgrades. The log is never changed.
// Also a command: node judge.ts [--texts] FILE...   One JSON line per file; exit 1 unless every file is ok.
import assert from 'node:assert'
import { readFile } from 'node:fs/promises'
import { basename } from 'node:path'
import { parseArgs } from 'node:util'
import { scratchFolder } from '../rig/scratch.ts'
import { peekHeader, readRows } from './container.ts'
import { Inbox, restore } from './dsh-packages.ts'
import { loadLater } from './load-later.ts'
import { loadV0 } from './load-v0.ts'
import { type Brief, brief, isSurface, messageOf } from './messages.ts'
import { requestProblems } from './request-problems.ts'

export { frameEnd, readEvents, readRows } from './container.ts'

export interface Verdict {
  file: string
  version: number
  /** How much of the verdict is DSH's own code: all of it (v0), its format packages (v1 to v3), or less (v4). */
  authority: 'dsh-backend' | 'dsh-format-packages' | 'modelled'
  /** The log loads, continues and upgrades. This is the bar for everything that we write. */
  ok: boolean
  accepted: boolean
  error: string | null
  /** Faults after loading: inbox replay, token meter, a further append, and what providers reject. */
  problems: string[]
  continuable?: boolean
  /** v0: the error with which this file also fails the listing of all sessions. */
  breaksListing?: string
  /** DSH trimmed the tail or added closers. */
  healedByDsh?: boolean
  /** v0: the published migration to v3 takes the same bytes. */
  upgrades?: boolean
  upgradeError?: string
  /** Counted after DSH's closers, and for v1 and v2 after migration. `messages` is the model's context. */
  events?: number
  turns?: number
  messages?: number
  queued?: number
  /** With `texts`: what the model sees, every message ever logged, and the prompts still waiting. */
  context?: Brief[]
  transcript?: Brief[]
  queue?: Brief[]
}

function versionOf(bytes: Buffer, file: string): number {
  const named = /\.v(\d+)\.jsonl(\.zstd)?$/.exec(file)
  if (named) return Number(named[1])
  return basename(file).startsWith('session.jsonl') ? 0 : (peekHeader(bytes, file.endsWith('.zstd')).version ?? 0)
}

function replayInbox({ events, inheritedEventCount }, verdict: Verdict, texts: boolean) {
  // From v3 a fork inherits its parent's queue.
  const inbox = new Inbox({ events, header: { seedLength: verdict.version < 3 ? inheritedEventCount : 0 } }, {})
  const queue = [...inbox.nextTurn, ...inbox.nextStep]
  verdict.queued = queue.length
  if (texts) verdict.queue = queue.map(brief)
  const delivered = new Set(events.filter(({ type }) => type === 'user/message').map(({ data }) => data.id))
  const runsAgain = queue.some(({ id }) => delivered.has(id))
  assert(!runsAgain, 'a prompt that was already answered is still queued and would run again')
}

function tryUpgrade(bytes: Buffer, isCompressed: boolean) {
  try {
    const { header, rows } = readRows(bytes, isCompressed)
    assert(header.version === 0, 'the header is not v0')
    restore(header, rows)
    return { upgrades: true }
  } catch (error) {
    return { upgrades: false, upgradeError: error.message }
  }
}

async function load(bytes: Buffer, isCompressed: boolean, verdict: Verdict, texts: boolean) {
  const root = scratchFolder('judge')
  const explain = (error) => String(error?.message ?? error).replaceAll(root.path, '<root>')
  const report = {
    breaksListing: (error) => (verdict.breaksListing = explain(error)),
    attempt: (label: string, step) =>
      Promise.resolve()
        .then(step)
        .catch((error) => verdict.problems.push(`${label}: ${explain(error)}`)),
  }
  try {
    const loaded = verdict.version
      ? loadLater(bytes, isCompressed, verdict.version)
      : await loadV0(bytes, isCompressed, root.path, report)
    const { events, messages, healedByDsh } = loaded
    const turns = events.filter(({ type }) => type === 'turn/start').length
    Object.assign(verdict, { healedByDsh, events: events.length, turns, messages: messages.length })
    await report.attempt('resume', () => replayInbox(loaded, verdict, texts))
    for (const problem of requestProblems(messages, events)) verdict.problems.push(`request: ${problem}`)
    if (texts) {
      verdict.context = messages.map(brief)
      verdict.transcript = events.filter(isSurface).map(messageOf).map(brief)
    }
    verdict.accepted = true
  } catch (error) {
    verdict.error = explain(error)
  } finally {
    root.remove()
  }
}

/** Judges a log in memory. As in DSH, the file's name picks the encoding (`*.zstd` or text) and the version. */
export async function judgeBytes(content: Uint8Array, file: string, { texts = false } = {}): Promise<Verdict> {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.byteLength)
  const isCompressed = file.endsWith('.zstd')
  const version = versionOf(bytes, file)
  const authority = version === 0 ? 'dsh-backend' : version < 4 ? 'dsh-format-packages' : 'modelled'
  const verdict: Verdict = { file, version, authority, ok: false, accepted: false, error: null, problems: [] }
  await load(bytes, isCompressed, verdict, texts)
  if (version === 0) Object.assign(verdict, tryUpgrade(bytes, isCompressed))
  verdict.continuable = verdict.accepted && !verdict.breaksListing && !verdict.problems.length
  verdict.ok = verdict.continuable && verdict.upgrades !== false
  return verdict
}

export const judge = async (file: string, options?: { texts?: boolean }) =>
  judgeBytes(await readFile(file), file, options)

/** Why a log is not finished and healthy; empty if it is. `expect(faultsOf(verdict)).toEqual([])` shows the cause. */
export function faultsOf({ error, breaksListing, problems, upgradeError, healedByDsh }: Verdict): string[] {
  const unfinished = healedByDsh && 'DSH had to close or trim the tail'
  return [error, breaksListing, ...problems, upgradeError, unfinished].filter(Boolean)
}

if (process.argv[1] === import.meta.filename) {
  const { values, positionals } = parseArgs({ options: { texts: { type: 'boolean' } }, allowPositionals: true })
  assert(positionals.length, 'Usage: node judge.ts [--texts] FILE...')
  for (const file of positionals) {
    const verdict = await judge(file, values)
    console.log(JSON.stringify(verdict))
    if (!verdict.ok) process.exitCode = 1
  }
}
