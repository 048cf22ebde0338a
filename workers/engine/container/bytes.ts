const encoder = new TextEncoder()
// A byte order mark must stay visible, because DSH refuses it.
const decoder = new TextDecoder('utf-8', { ignoreBOM: true })

export type Bytes = Uint8Array<ArrayBuffer>

export const encodeText = (text: string) => encoder.encode(text)
export const decodeText = (bytes: Bytes) => decoder.decode(bytes)

export async function readRange(file: Blob, start: number, end: number): Promise<Bytes> {
  return new Uint8Array(await file.slice(start, end).arrayBuffer())
}

export async function* slicesOf(file: Blob, size = 1 << 20) {
  for (let at = 0; at < file.size; at += size) yield readRange(file, at, at + size)
}

/** The result lies in `room` if it fits there. */
export function concat(parts: readonly ArrayLike<number>[], room?: Bytes): Bytes {
  const length = parts.reduce((sum, part) => sum + part.length, 0)
  const whole = room && length <= room.length ? room.subarray(0, length) : new Uint8Array(length)
  let at = 0
  for (const part of parts) {
    whole.set(part, at)
    at += part.length
  }
  return whole
}

export function hasAt(bytes: Bytes, pattern: ArrayLike<number>, at = 0) {
  for (let i = 0; i < pattern.length; i++) if (bytes[at + i] !== pattern[i]) return false
  return true
}

/** The first place of `pattern` at or after `from`, or the length of `bytes`. */
export function find(bytes: Bytes, pattern: ArrayLike<number>, from = 0) {
  const first = pattern[0] ?? 0
  for (let at = bytes.indexOf(first, from); at >= 0; at = bytes.indexOf(first, at + 1)) {
    if (hasAt(bytes, pattern, at)) return at
  }
  return bytes.length
}
