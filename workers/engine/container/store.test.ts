import { expect, test } from 'vitest'
import { makeLargeLog } from '../../../e2e/support/corpus/large-log.ts'
import { startEngine } from '../index.ts'
import { readLog } from '../pass/read-log.ts'
import { IN_MEMORY, keep, useStore } from './store.ts'

test('reading waits for a store that falls behind', async () => {
  await startEngine()
  let [waiting, mostBeforePiece] = [0, 0]
  useStore({
    ...IN_MEMORY,
    async keep(part) {
      waiting++
      await new Promise((resolve) => setTimeout(resolve, 200))
      waiting--
      return IN_MEMORY.keep(part)
    },
  })
  const sink = { add: () => void keep(new Uint8Array(1)) }
  const noteWaiting = () => (mostBeforePiece = Math.max(mostBeforePiece, waiting))
  await readLog(new Blob([makeLargeLog({ mb: 1 }).bytes]), () => sink, {}, noteWaiting)
  expect(waiting).toBeGreaterThan(0)
  expect(mostBeforePiece).toBeLessThanOrEqual(6)
})
