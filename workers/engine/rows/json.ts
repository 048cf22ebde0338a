import { type Bytes, concat, decodeText, encodeText } from '../container/bytes.ts'
import { Refused } from '../refused.ts'
import { KIB, MAX_DEPTH, MIB } from '../limits.ts'
import { isJson, isList, type JsonObject } from '../json.ts'

export const OPEN_BRACE = 0x7b
const [QUOTE, BACKSLASH, OPEN_BRACKET, CLOSE_BRACKET, CLOSE_BRACE] = [0x22, 0x5c, 0x5b, 0x5d, 0x7d]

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
  // Walking a list by its keys is slow, and is needed only to change a number in it.
  if (isList(value) && !value.some(isOdd)) {
    for (const member of value) if (typeof member === 'object' && member) checkMembers(member, row, depth + 1)
    return
  }
  for (const key in value) {
    const member = (value as JsonObject)[key]
    if (typeof member === 'object' && member) checkMembers(member, row, depth + 1)
    else if (isOdd(member)) {
      Reflect.set(value, key, member === 0 ? 0 : Math.sign(member) * Number.MAX_VALUE)
      oddNumbers.set(row, key)
    }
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

/** A new buffer costs as much as parsing a short row. */
const scratch = new Uint8Array(64 * KIB)

/** As `parseObject`, for a row in several parts. */
export const parseJoined = (parts: Bytes[]) => parseObject(concat(parts, scratch))
