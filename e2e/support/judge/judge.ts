// Asks DSH's own stores whether a session log loads, resumes and upgrades. The log is never changed.
// Also a command: node judge.ts [--texts] FILE...   One JSON line per file; exit 1 unless every file is ok.
import assert from 'node:assert'
import { readFile } from 'node:fs/promises'
import { basename } from 'node:path'
import { parseArgs } from 'node:util'
import { scratchFolder } from '../rig/scratch.ts'
import { peekHeader } from './container.ts'
import { loadInCurrent } from './load-current.ts'
import { loadInOldest } from './load-oldest.ts'
import { type Brief, brief, isSurface, messageOf } from './messages.ts'
import { requestProblems } from './request-problems.ts'
import type { NamedLog } from './stored-copy.ts'

export { frameEnd, readEvents, readRows } from './container.ts'

export interface Verdict {
  file: string
  version: number
  /** The log loads, continues and upgrades. This is the bar for everything that we write. */
  ok: boolean
  accepted: boolean
  error: string | null
  /** Faults after loading: inbox replay, token meter, a further append, and what providers reject. */
  problems: string[]
  /** The error with which this file also fails the listing of all sessions. */
  breaksListing?: string
  /** DSH trimmed the tail or added closers. */
  healedByDsh?: boolean
  /** v0, of which the rest is the oldest DSH's verdict: what the current DSH finds wrong with the same bytes. */
  upgradeError?: string
  /** Counted after DSH's closers, and for v1 to v3 after the upgrade. `messages` is the model's context. */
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

type Findings = Omit<Verdict, 'file' | 'version' | 'ok'>

async function findingsOf(load, log: NamedLog, texts: boolean): Promise<Findings> {
  using root = scratchFolder('judge')
  const found: Findings = { accepted: false, error: null, problems: [] }
  const explain = (error) => String(error?.message ?? error).replaceAll(root.path, '<root>')
  const report = {
    breaksListing: (error) => (found.breaksListing = explain(error)),
    attempt: (label: string, step) =>
      Promise.resolve()
        .then(step)
        .catch((error) => void found.problems.push(`${label}: ${explain(error)}`)),
  }
  try {
    const { events, messages, queue, healedByDsh } = await load(log, root.path, report)
    const turns = events.filter(({ type }) => type === 'turn/start').length
    Object.assign(found, { healedByDsh, events: events.length, turns, messages: messages.length, queued: queue.length })
    const delivered = new Set(events.filter(({ type }) => type === 'user/message').map(({ data }) => data.id))
    if (queue.some(({ id }) => delivered.has(id)))
      found.problems.push('resume: a prompt that was already answered is still queued and would run again')
    for (const problem of requestProblems(messages, events)) found.problems.push(`request: ${problem}`)
    if (texts) {
      found.context = messages.map(brief)
      found.transcript = events.filter(isSurface).map(messageOf).map(brief)
      found.queue = queue.map(brief)
    }
    found.accepted = true
  } catch (error) {
    found.error = explain(error)
  }
  return found
}

/** Judges a log in memory. As in DSH, the file's name picks the encoding (`*.zstd` or text) and the version. */
export async function judgeBytes(content: Uint8Array, file: string, { texts = false } = {}): Promise<Verdict> {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.byteLength)
  const version = versionOf(bytes, file)
  const log = { bytes, name: `session${version ? `.v${version}` : ''}.jsonl${file.endsWith('.zstd') ? '.zstd' : ''}` }
  const found = await findingsOf(version ? loadInCurrent : loadInOldest, log, texts)
  if (version === 0) {
    const { error, problems } = await findingsOf(loadInCurrent, log, false)
    found.upgradeError = error ?? problems.find((problem) => !found.problems.includes(problem))
  }
  const ok = found.accepted && !found.breaksListing && !found.problems.length && !found.upgradeError
  return { file, version, ok, ...found }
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
