// Most of a log's bytes are inside strings. A small state machine walks over them: it is in plain text, just after a
// backslash, or stopped. Its moves for each pair of bytes are in a table, so that an escape needs no branch.
import { type Bytes, encodeText, hasAt } from '../container/bytes.ts'

const [QUOTE, BACKSLASH, SPACE] = [0x22, 0x5c, 0x20]
const SHORT_ESCAPES = encodeText('"\\/bfnrt')
const HEX_DIGITS = encodeText('0123456789abcdef')
const LOW_ESCAPE = encodeText('\\u00')
const LOW_ESCAPE_BYTES = 6
const STRIDE = 8

/** A table entry holds a ten-bit move for each state, and a state is the shift that selects its move. */
const [PLAIN, ESCAPED, STOPPED] = [0, 10, 20]
/** A move: the next state, the bytes that it has passed for good, and the UTF-16 units that they spell. */
const [STATE, PASSED, UNITS] = [0x1f, 0x60, 0x380]
const [PASSED_SHIFT, UNITS_SHIFT] = [5, 7]
const move = (state: number, passed = 0, units = 0) => state | (passed << PASSED_SHIFT) | (units << UNITS_SHIFT)

function movesOf(byte: number) {
  const units = byte >= 0xf0 ? 2 : byte >> 6 === 2 ? 0 : 1
  const plain = byte === BACKSLASH ? ESCAPED : byte === QUOTE || byte < SPACE ? STOPPED : move(PLAIN, 1, units)
  const escaped = SHORT_ESCAPES.includes(byte) ? move(PLAIN, 2, 1) : STOPPED
  return (plain << PLAIN) | (escaped << ESCAPED) | (STOPPED << STOPPED)
}

function inTurn(first: number, second: number) {
  const from = (state: number) => {
    const one = first >> state
    return (((second >> (one & STATE)) & (STATE | PASSED | UNITS)) + (one & (PASSED | UNITS))) << state
  }
  return from(PLAIN) | from(ESCAPED) | from(STOPPED)
}

/** By a pair of bytes, the first in the low half. Few bytes move differently, so few rows need working out. */
const MOVES = new Int32Array(1 << 16)
const singles = Int32Array.from({ length: 256 }, (_, byte) => movesOf(byte))
singles.forEach((second, byte) => {
  const alike = singles.indexOf(second)
  const row = alike < byte ? MOVES.subarray(alike << 8, (alike + 1) << 8) : singles.map((one) => inTurn(one, second))
  MOVES.set(row, byte << 8)
})

/** A place in the bytes of a JSON text. */
export class Cursor {
  readonly bytes: Bytes
  readonly words: DataView
  at = 0
  /** What the latest matcher read: a number's value, or the length of a string or a list. */
  value = 0

  constructor(bytes: Bytes) {
    this.bytes = bytes
    this.words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  }
}

const isLowEscape = (bytes: Bytes, at: number) =>
  hasAt(bytes, LOW_ESCAPE, at) && HEX_DIGITS.includes(bytes[at + 4] ?? 0) && HEX_DIGITS.includes(bytes[at + 5] ?? 0)

/**
 * Moves over the inside of a string, to whatever ends it or to about `until`, and counts its UTF-16 units.
 * It never passes half of a surrogate pair, which only an escape can spell.
 */
export function skipCharacters(cursor: Cursor, until = Infinity) {
  const { bytes, words } = cursor
  const last = Math.min(until, bytes.length - STRIDE) | 0
  let { at } = cursor
  let state = PLAIN
  let units = 0
  while (at <= last) {
    const low = words.getInt32(at, true)
    const high = words.getInt32(at + 4, true)
    // A shift reads only the lowest five bits, which are the state.
    const a = (MOVES[low & 0xffff] ?? 0) >> state
    const b = (MOVES[low >>> 16] ?? 0) >> a
    const c = (MOVES[high & 0xffff] ?? 0) >> b
    const d = (MOVES[high >>> 16] ?? 0) >> c
    units += ((a & UNITS) + (b & UNITS) + (c & UNITS) + (d & UNITS)) >> UNITS_SHIFT
    if ((d & STATE) !== STOPPED) {
      at += STRIDE
      state = d & STATE
      continue
    }
    at += (((a & PASSED) + (b & PASSED) + (c & PASSED) + (d & PASSED)) >> PASSED_SHIFT) - (state === ESCAPED ? 1 : 0)
    state = PLAIN
    if (bytes[at] === QUOTE || !isLowEscape(bytes, at)) break
    at += LOW_ESCAPE_BYTES
    units++
  }
  cursor.at = state === ESCAPED ? at - 1 : at
  cursor.value = units
}
