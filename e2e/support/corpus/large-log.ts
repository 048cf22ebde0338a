// A large, healthy log, framed as DSH frames it. Also a command: see USAGE.
import assert from 'node:assert'
import { writeFileSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { frameEnd } from '../judge/container.ts'
import { makeRng } from './random.ts'
import { fileName, jsonl, writesOf, zframe } from './storage.ts'
import { newV4Session } from './v4-writer.ts'
import { newSession } from './writer.ts'

const USAGE =
  'large-log.ts --mb N [--seed N] [--profile streaming|tools] [--shape v0|v4|v4-one-frame] [--compressed] --out FILE'

const PROFILES = {
  /** Long replies, so most bytes are stream chunks. */
  streaming: { reasoningWords: 120, replyWords: 160, resultLines: 200 },
  /** Large tool results: few frames, and most bytes in long strings. */
  tools: { reasoningWords: 30, replyWords: 40, resultLines: 1200 },
}

/** An upgrade or a fork writes all earlier history as one frame. Two turns in ordinary frames follow it here. */
const SHAPES = ['v0', 'v4', 'v4-one-frame'] as const

export interface LargeLogOptions {
  /** MiB of JSONL, or with `compressed` of a file of many frames. */
  mb: number
  seed?: string | number
  profile?: keyof typeof PROFILES
  shape?: (typeof SHAPES)[number]
  compressed?: boolean
  /** The workspace, for a log that a real DSH is to open. */
  cwd?: string
}

export function makeLargeLog({ mb, seed = 1, profile = 'streaming', shape = 'v0', compressed, cwd }: LargeLogOptions) {
  assert(profile in PROFILES && SHAPES.includes(shape) && !(compressed && shape === 'v4-one-frame'), USAGE)
  const rng = makeRng(`large/${seed}`)
  const writer = (shape === 'v0' ? newSession : newV4Session)(rng, PROFILES[profile])
  const { header } = writer
  header.cwd = cwd ?? header.cwd
  const frames = []
  const totals = { jsonlBytes: 0, fileBytes: 0, rows: 0 }
  function encode(rows) {
    const content = Buffer.from(jsonl(rows))
    totals.jsonlBytes += content.length
    totals.rows += rows.length
    return content
  }
  function store(content: Buffer) {
    frames.push(zframe(content))
    totals.fileBytes += frames.at(-1).length
  }
  function writesOfNextTurn() {
    const calls = Array.from({ length: rng.int(0, 8) }, () => rng.pick([1, 1, 1, 2, 3]))
    writer.turn({ calls, retries: rng.int(0, 30) ? 0 : 1 })
    return writesOf(writer.events.splice(0), header.version).map(encode)
  }
  const isLargeEnough = () => (compressed ? totals.fileBytes : totals.jsonlBytes) >= mb * 2 ** 20

  store(encode([header]))
  if (shape === 'v4-one-frame') {
    const history = []
    while (!isLargeEnough()) history.push(...writesOfNextTurn())
    for (const content of [Buffer.concat(history), ...writesOfNextTurn(), ...writesOfNextTurn()]) store(content)
  }
  while (!isLargeEnough()) writesOfNextTurn().forEach(store)
  const counts = { ...totals, frames: frames.length, events: writer.seq, turns: writer.turnNumber }
  return { bytes: Buffer.concat(frames), name: fileName(header.version), header, counts }
}

/** Overwrites the second half of the first frame that starts past this share of the file. */
export function withDamagedFrame(bytes: Buffer, share = 0.5) {
  let start = 0
  while (start < share * bytes.length) start = frameEnd(bytes, start)
  const end = frameEnd(bytes, start)
  return Buffer.from(bytes).fill(0x55, (start + end) >> 1, end)
}

if (process.argv[1] === import.meta.filename) {
  const text = { type: 'string' } as const
  const { values } = parseArgs({
    options: { mb: text, seed: text, profile: text, shape: text, out: text, compressed: { type: 'boolean' } },
  })
  assert(values.mb > 0 && values.out, USAGE)
  const { bytes, counts } = makeLargeLog({ ...values, mb: Number(values.mb) })
  writeFileSync(values.out, bytes)
  console.log(JSON.stringify(counts))
}
