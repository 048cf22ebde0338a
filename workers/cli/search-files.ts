// One thread's part of `search` and `list`. All threads take their next file from one counter.
import { readFileSync } from 'node:fs'
import type { Outcome } from '../engine/api/types.ts'
import { type Bytes, hasAt } from '../engine/container/bytes.ts'
import { startEngine } from '../engine/container/zstd.ts'
import { parseQuery, type Query } from '../engine/search/query.ts'
import { logSearcher, MAX_SKIMMED_BYTES, type Searched } from '../engine/search/search-log.ts'
import type { FoundLog, Trouble } from './find-logs.ts'
import { hintsOf } from './hints.ts'
import { explainRefusal, explainSystemError, isSystemError } from './output.ts'

/** Real logs shrink to a third or less, so a larger file would be decoded in vain. */
const MAX_SKIMMED_FILE_BYTES = MAX_SKIMMED_BYTES / 4
const ZIP_MAGIC = [0x50, 0x4b]

export interface SearchJob {
  logs: FoundLog[]
  /** Left out to list every log. It has been checked. */
  text?: string
  mostHits: number
  /** Shared: the place in `logs` of the next file. */
  next: Int32Array
}

export type Session = FoundLog & NonNullable<Searched>

export interface SearchResults {
  sessions: Session[]
  troubles: Trouble[]
}

const asLatin1 = ({ buffer, byteOffset, length }: Bytes) => Buffer.from(buffer, byteOffset, length).toString('latin1')

export async function searchFiles({ logs, text, mostHits, next }: SearchJob, onFile?: (taken: number) => void) {
  const results: SearchResults = { sessions: [], troubles: [] }
  const search = logSearcher({
    query: text === undefined ? undefined : (parseQuery(text) as Query),
    mostHits,
    asLatin1,
  })

  function note(log: FoundLog, outcome: Outcome<Searched>) {
    if (!outcome.ok) results.troubles.push({ ...log, reason: explainRefusal(outcome.refusal) })
    else if (outcome.value) results.sessions.push({ ...log, ...outcome.value })
  }

  async function searchFile(log: FoundLog) {
    const bytes = log.bytes <= MAX_SKIMMED_FILE_BYTES ? readFileSync(log.path) : undefined
    if (bytes && !hasAt(bytes, ZIP_MAGIC)) {
      note(log, await search({ bytes, file: () => new Blob([bytes]), hints: hintsOf(log.path) }))
      return
    }
    // These load the whole engine, which most searches do without.
    const [{ readInputs }, { openOnDisk }] = await Promise.all([import('./input.ts'), import('./disk-blob.ts')])
    const inputs = await readInputs(log.path, (path) => (bytes ? new Blob([bytes]) : openOnDisk(path)))
    if (!inputs.ok) note(log, inputs)
    for (const { name, file, hints } of inputs.ok ? inputs.value.logs : [])
      note({ ...log, path: name }, await search({ file: () => file, hints }))
  }

  await startEngine()
  for (let at, log; (log = logs[(at = Atomics.add(next, 0, 1))]);) {
    onFile?.(at)
    await searchFile(log).catch((error: unknown) => {
      if (!isSystemError(error)) throw error
      results.troubles.push({ ...(logs[at] as FoundLog), reason: explainSystemError(error) })
    })
  }
  return results
}
