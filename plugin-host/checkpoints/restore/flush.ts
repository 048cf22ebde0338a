import fs from 'node:fs'
import { promisify } from 'node:util'
import { hasCode } from '../../reason.ts'

/** Files flushed together share one wait for the disk. */
const BATCH = 64

export const batchesOf = <Item>(items: Item[]) =>
  Array.from({ length: Math.ceil(items.length / BATCH) }, (_, n) => items.slice(n * BATCH, (n + 1) * BATCH))

/** Flushes the descriptors that `open` adds to `opened` for each item, and closes them whatever fails. */
export async function flushEach<Item>(items: Item[], open: (item: Item, opened: number[]) => void) {
  const opened: number[] = []
  try {
    for (const item of items) open(item, opened)
    for (const result of await Promise.allSettled(opened.map((file) => promisify(fs.fsync)(file)))) {
      // These two come from file systems that have no way to flush.
      if (result.status === 'rejected' && !hasCode(result.reason, 'EINVAL', 'ENOTSUP')) throw result.reason
    }
  } finally {
    for (const file of opened) fs.closeSync(file)
  }
}
