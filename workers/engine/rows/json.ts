import { type Bytes, decodeText, encodeText } from '../container/bytes.ts'
import { KIB, MAX_DEPTH, MIB, Refused } from '../limits.ts'

export type JsonObject = Record<string, unknown>

export const OPEN_BRACE = 0x7b
const [QUOTE, BACKSLASH, OPEN_BRACKET, CLOSE_BRACKET, CLOSE_BRACE] = [0x22, 0x5c, 0x5b, 0x5d, 0x7d]

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

export const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0

export const isName = (value: unknown): value is string => typeof value === 'string' && value !== ''

export const isList = (value: unknown): value is unknown[] => Array.isArray(value)

export function isJson(text: string) {
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}

/** Deep equality, whatever the order of keys. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return a === b
  const keys = Object.keys(a)
  if (isList(a) !== isList(b) || keys.length !== Object.keys(b).length) return false
  return keys.every((key) => sameJson((a as JsonObject)[key], (b as JsonObject)[key]))
}

/** The plain fields that can still be read from a broken, flat object. */
export function readableFields(text: string): JsonObject {
  const fields = text.match(/"\w+":\s*(?:"(?:[^"\\]|\\.)*"|\d+|true|false)(?=\s*[,}])/g) ?? []
  return JSON.parse(`{${fields.filter((field) => isJson(`{${field}}`)).join()}}`) as JsonObject
}

/** All else that JSON has outside strings. */
const PLAIN_BYTES = new Set(encodeText(' \t\r\n,:+-.0123456789Eaeflnrstu'))

const tooDeep = () => new Refused('too-deep', { limit: MAX_DEPTH })

/**
 * Where the brackets that open at `start` are closed again, or -1. It stops at the first byte that cannot be
 * JSON: after a cut inside a string, the brackets of later text would count as nesting.
 */
export function objectEnd(bytes: Bytes, start: number) {
  for (let at = start, depth = 0; at < bytes.length; at++) {
    const byte = bytes[at]
    if (byte === QUOTE) {
      for (at++; at < bytes.length && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++
    } else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
      if (++depth > MAX_DEPTH) throw tooDeep()
    } else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) {
      if (--depth === 0) return at + 1
    } else if (!PLAIN_BYTES.has(byte ?? 0)) return -1
  }
  return -1
}

const isOdd = (value: unknown): value is number =>
  typeof value === 'number' && (value === 0 ? Object.is(value, -0) : !Number.isFinite(value))
const oddNumbers = new WeakMap<object, string>()

/** The key at which a parsed row had `-0` or a number too large to hold. DSH refuses both, so it has the nearest now. */
export const oddNumberIn = (row: object) => oddNumbers.get(row)

function checkMembers(value: object, row: object, depth: number) {
  if (depth > MAX_DEPTH) throw tooDeep()
  let hasOdd = false
  for (const member of isList(value) ? value : (Object.values(value) as unknown[])) {
    if (typeof member === 'object' && member) checkMembers(member, row, depth + 1)
    else hasOdd ||= isOdd(member)
  }
  if (!hasOdd) return
  for (const [key, member] of Object.entries(value)) {
    if (!isOdd(member)) continue
    Reflect.set(value, key, member === 0 ? 0 : Math.sign(member) * Number.MAX_VALUE)
    oddNumbers.set(row, key)
  }
}

/** The object that `bytes` spell, if they do. Refuses nesting that would overflow the stack of whatever walks it. */
export function parseObject(bytes: Bytes): JsonObject | undefined {
  if (bytes[0] !== OPEN_BRACE) return undefined
  // Parsing megabytes of brackets takes gigabytes, so a long row is measured first.
  if (bytes.length > MIB && objectEnd(bytes, 0) < 0) return undefined
  let value: JsonObject
  try {
    value = JSON.parse(decodeText(bytes)) as JsonObject
  } catch {
    return undefined
  }
  checkMembers(value, value, 1)
  return value
}

const scratch = new Uint8Array(64 * KIB)

/** As `parseObject`, with `filler` in place of the bytes from `start` up to `end`. */
export function parseAbridged(line: Bytes, start: number, end: number, filler: Bytes) {
  const length = line.length - (end - start) + filler.length
  // A new buffer costs as much as parsing a short row.
  const abridged = length <= scratch.length ? scratch.subarray(0, length) : new Uint8Array(length)
  abridged.set(line.subarray(0, start))
  abridged.set(filler, start)
  abridged.set(line.subarray(end), start + filler.length)
  return parseObject(abridged)
}
