import { createHash } from 'node:crypto'

export type Rng = ReturnType<typeof makeRng>

/** A xorshift stream. The same label gives the same values. */
export function makeRng(label: string | number) {
  let state = createHash('sha256').update(String(label)).digest().readUInt32LE(0) || 1
  /** Both ends are included. */
  function int(low: number, high: number) {
    state ^= state << 13
    state ^= state >>> 17
    state ^= state << 5
    return low + Math.floor(((state >>> 0) / 2 ** 32) * (high - low + 1))
  }
  const hex = (length: number) => Array.from({ length }, () => int(0, 15).toString(16)).join('')
  return {
    int,
    hex,
    pick: <Item>(list: Item[]) => list[int(0, list.length - 1)],
    uuid: () => `${hex(8)}-${hex(4)}-4${hex(3)}-a${hex(3)}-${hex(12)}`,
    bytes: (length: number) => Buffer.from(Array.from({ length }, () => int(1, 255))),
  }
}
