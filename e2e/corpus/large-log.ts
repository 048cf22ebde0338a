// A large, healthy v0 log, framed as DSH frames it.
// Also a command: node large-log.ts --mb N [--seed N] [--profile streaming|tools] [--compressed] --out FILE
import assert from 'node:assert'
import { writeFileSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { frameEnd } from '../judge/container.ts'
import { makeRng } from './random.ts'
import { jsonl, writesOf, zframe } from './storage.ts'
import { newSession } from './writer.ts'

const PROFILES = {
  /** Long replies: many small frames of chunks. */
  streaming: { reasoningWords: 120, replyWords: 160, resultLines: 200 },
  /** Large tool results: few frames, and most bytes in long strings. */
  tools: { reasoningWords: 30, replyWords: 40, resultLines: 1200 },
}

export interface LargeLogOptions {
  /** MiB of JSONL, or with `compressed` of the file. */
  mb: number
  seed?: string | number
  profile?: keyof typeof PROFILES
  compressed?: boolean
}

export function makeLargeLog({ mb, seed = 1, profile = 'streaming', compressed = false }: LargeLogOptions) {
  assert(profile in PROFILES, `There is no profile "${profile}". Known: ${Object.keys(PROFILES).join(', ')}`)
  const rng = makeRng(`large/${seed}`)
  const writer = newSession(rng, PROFILES[profile])
  const frames = []
  const totals = { jsonlBytes: 0, fileBytes: 0, rows: 0 }
  function store(rows) {
    const content = Buffer.from(jsonl(rows))
    frames.push(zframe(content))
    totals.jsonlBytes += content.length
    totals.fileBytes += frames.at(-1).length
    totals.rows += rows.length
  }

  store([writer.header])
  while ((compressed ? totals.fileBytes : totals.jsonlBytes) < mb * 2 ** 20) {
    const calls = Array.from({ length: rng.int(0, 8) }, () => rng.pick([1, 1, 1, 2, 3]))
    writer.turn({ calls, retries: rng.int(0, 30) ? 0 : 1 })
    writesOf(writer.events.splice(0), 0).forEach(store)
  }
  const counts = { ...totals, frames: frames.length, events: writer.seq, turns: writer.turnNumber }
  return { bytes: Buffer.concat(frames), header: writer.header, counts }
}

/** Overwrites the second half of a frame in the middle of the file. */
export function withDamagedFrame(bytes: Buffer) {
  let start = 0
  while (start < bytes.length / 2) start = frameEnd(bytes, start)
  const end = frameEnd(bytes, start)
  return Buffer.from(bytes).fill(0x55, (start + end) >> 1, end)
}

if (process.argv[1] === import.meta.filename) {
  const text = { type: 'string' } as const
  const { values } = parseArgs({
    options: { mb: text, seed: text, profile: text, out: text, compressed: { type: 'boolean' } },
  })
  assert(
    values.mb > 0 && values.out,
    'Usage: large-log.ts --mb N [--seed N] [--profile streaming|tools] [--compressed] --out FILE',
  )
  const { bytes, counts } = makeLargeLog({ ...values, mb: Number(values.mb) })
  writeFileSync(values.out, bytes)
  console.log(JSON.stringify(counts))
}
