import { expect, test, vi } from 'vitest'
import { hasGrownFrom, readDshLog } from './dsh-logs.ts'

const PIECE_BYTES = 300
const PLACE = ['project', 'session', 'session.v4.jsonl.zstd']
const host = vi.hoisted(() => ({ file: Buffer.alloc(0), sent: 0 }))

vi.mock('./log-storage.ts', () => ({}))
vi.mock('./host.ts', () => ({
  callHost(_, { offset }) {
    const piece = host.file.subarray(offset, offset + PIECE_BYTES)
    host.sent += piece.length
    return { data: piece.toString('base64'), bytes: host.file.length }
  },
}))

const counting = (length: number, from = 0) => Array.from({ length }, (_, at) => from + at).join(' ')

async function read(text: string, known?: Blob) {
  Object.assign(host, { file: Buffer.from(text), sent: 0 })
  const file = await readDshLog(PLACE, known)
  expect(await file.text()).toBe(text)
  return file
}

test.for([0, 5, 500])('of a log of %i words that has grown, only the new bytes are fetched', async (words) => {
  const first = await read(counting(words))
  expect(await read(counting(words), first)).toBe(first)
  const grown = await read(counting(words + 20), first)
  expect(host.sent).toBeLessThanOrEqual(grown.size - first.size + 64)
  expect(hasGrownFrom(await read(counting(words + 400), grown), first)).toBe(true)
})

test.for([
  ['cut short', counting(490)],
  ['cut and continued', counting(490) + counting(40, 7000)],
])('one that was %s is read anew', async ([, text]) => {
  const first = await read(counting(500))
  expect(hasGrownFrom(await read(text, first), first)).toBe(false)
})
