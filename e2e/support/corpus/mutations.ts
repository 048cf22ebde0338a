// Blind damage for the fuzzer, in three layers: a log's rows, its text, and its frames.
import { renumber, walk } from './edits.ts'
import type { Rng } from './random.ts'

const ODD_VALUES = [
  null,
  '',
  'x',
  '\ud83d',
  '__proto__',
  0,
  1,
  -1,
  1.5,
  2 ** 31,
  2 ** 53,
  true,
  false,
  [],
  {},
  [null],
  [[]],
  [{}],
]
const ODD_KEYS = [
  'extra',
  'constructor',
  'ignorable',
  'surfaceOp',
  'sourceEventSeqs',
  'interrupted',
  'inherited',
  'error',
]
const ODD_TEXTS = [
  '\n',
  '\r\n',
  '"',
  '\\',
  '{',
  '}',
  '[',
  ']',
  ',',
  ' ',
  '\0',
  '\ufeff',
  '-',
  '0',
  '\\ud83d',
  '{"type":',
]

/** Most rows of an early log are chunks, and most faults lie elsewhere. */
function aRow(rows, rng: Rng) {
  const others = rows.filter(({ type }) => !/chunk/.test(type))
  return rng.pick(others.length && rng.int(0, 4) ? others : rows)
}

export function fieldsOf(value) {
  const fields = []
  walk(value, (holder) =>
    fields.push(
      ...Object.keys(holder)
        .slice(0, 12)
        .map((key) => [holder, key]),
    ),
  )
  return fields
}

function aField(rows, rng: Rng) {
  const row = aRow(rows, rng)
  const streamless = { ...row.data, stream: undefined }
  const outsideStream = new Set(fieldsOf(streamless).map(([holder]) => holder)).add(row).add(row.data)
  const fields = fieldsOf(row)
  return rng.pick(rng.int(0, 2) ? fields.filter(([holder]) => outsideStream.has(holder)) : fields) ?? [row, 'type']
}

const aStretch = (rows, rng: Rng) => [rows.indexOf(aRow(rows, rng)), rng.pick([1, 1, 2, rng.int(1, 12)])]
const nearby = (at: number, rows, rng: Rng) => rng.pick([Math.max(0, at + rng.int(-4, 6)), rng.int(0, rows.length)])

/** Each changes the rows in place. The header is the first row. */
export const ROW_MUTATIONS = {
  oddValue(rows, rng: Rng) {
    const [holder, key] = aField(rows, rng)
    holder[key] = structuredClone(rng.pick(ODD_VALUES))
  },
  /** The value that a field of that name has elsewhere: another event's id, type or reference. */
  borrowedValue(rows, rng: Rng) {
    const [holder, key] = aField(rows, rng)
    const [lender = holder] = rng.pick(rows.flatMap(fieldsOf).filter(([, name]) => name === key)) ?? []
    holder[key] = structuredClone(lender[key])
  },
  nudgedNumber(rows, rng: Rng) {
    const numbers = fieldsOf(aRow(rows, rng)).filter(([holder, key]) => typeof holder[key] === 'number')
    const [holder = {}, key] = rng.pick(numbers) ?? []
    holder[key] += rng.pick([-1, 1, rng.int(-20, 20), 10_000])
  },
  lostField(rows, rng: Rng) {
    const [holder, key] = aField(rows, rng)
    if (Array.isArray(holder)) holder.splice(key, 1)
    else Reflect.deleteProperty(holder, key)
  },
  addedField(rows, rng: Rng) {
    const [[holder], [lender, key]] = [aField(rows, rng), aField(rows, rng)]
    const value = structuredClone(rng.pick([lender[key], rng.pick(ODD_VALUES)]))
    if (Array.isArray(holder)) holder.push(structuredClone(rng.pick([value, holder[0]])))
    else holder[rng.pick([key, rng.pick(ODD_KEYS)])] ??= value
  },
  lostRows: (rows, rng: Rng) => rows.length > 20 && rows.splice(...aStretch(rows, rng)),
  repeatedRows(rows, rng: Rng) {
    const [at, count] = aStretch(rows, rng)
    rows.splice(nearby(at, rows, rng), 0, ...structuredClone(rows.slice(at, at + count)))
  },
  movedRows(rows, rng: Rng) {
    const [at, count] = aStretch(rows, rng)
    const moved = rows.splice(at, count)
    rows.splice(nearby(at, rows, rng), 0, ...moved)
  },
}

/** What a hand repair does after it changed events: it numbers them again, with or without their references. */
export function renumbered(events, rng: Rng) {
  return rng.int(0, 1) ? renumber(events) : events.map((event, seq) => ({ ...event, seq }))
}

function spliced(bytes: Buffer, rng: Rng, removed: number, added: Uint8Array) {
  const at = rng.int(0, bytes.length)
  return Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)])
}

/** Each returns new bytes. They suit text and frames alike. */
export const BYTE_MUTATIONS = {
  flippedBit(bytes: Buffer, rng: Rng) {
    const flipped = Buffer.from(bytes)
    flipped[rng.int(0, rng.pick([24, bytes.length - 1, bytes.length - 1]))] ^= 1 << rng.int(0, 7)
    return flipped
  },
  cut: (bytes: Buffer, rng: Rng) => bytes.subarray(0, rng.pick([rng.int(0, bytes.length), -rng.int(1, 5)])),
  lostBytes: (bytes: Buffer, rng: Rng) => spliced(bytes, rng, rng.pick([1, rng.int(1, 300)]), Buffer.alloc(0)),
  noise: (bytes: Buffer, rng: Rng) => spliced(bytes, rng, rng.int(0, 8), rng.bytes(rng.int(1, 40))),
  punctuation: (bytes: Buffer, rng: Rng) => spliced(bytes, rng, rng.int(0, 1), Buffer.from(rng.pick(ODD_TEXTS))),
  zeros(bytes: Buffer, rng: Rng) {
    const length = rng.int(1, 200)
    return spliced(bytes, rng, length, Buffer.alloc(length))
  },
  repeatedBytes(bytes: Buffer, rng: Rng) {
    const from = rng.pick([0, rng.int(0, bytes.length)])
    return spliced(bytes, rng, 0, bytes.subarray(from, from + rng.int(1, 200)))
  },
}
