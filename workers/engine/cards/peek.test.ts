import { beforeAll, expect, test } from 'vitest'
import { makeLargeLog } from '../../../e2e/support/corpus/large-log.ts'
import { spooled } from '../container/store.ts'
import { indexLog, LogView, peekLog, startEngine } from '../index.ts'
import { textOf } from '../pass/second-core.ts'

beforeAll(() => startEngine())

const shown = ({ kind, messageId, preview }) => ({ kind, messageId, preview })

test.for(['frames', 'plain text'])('the tail of a log in %s gives its newest cards', async (form) => {
  const frames = new Blob([makeLargeLog({ mb: 2, seed: 'peek' }).bytes])
  const file = form === 'frames' ? frames : await spooled(textOf(frames))
  const { value: index } = await indexLog(file)
  const peeked = (await peekLog(file)).slice(-10)
  expect(peeked.map(shown)).toEqual(new LogView(file, index).cards(index.context.slice(-10)).map(shown))
})

test('a file that is no log gives none', async () => {
  expect(await peekLog(new Blob(['no log\n'.repeat(100_000)]))).toEqual([])
})
