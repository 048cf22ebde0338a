import { beforeAll, describe, expect, test } from 'vitest'
import { newCodingSession } from '../../../e2e/support/corpus/coding-session.ts'
import { atVersion } from '../../../e2e/support/corpus/log.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { bytesOf, jsonl } from '../../../e2e/support/corpus/storage.ts'
import { newSession } from '../../../e2e/support/corpus/writer.ts'
import { judgeBytes } from '../../../e2e/support/judge/judge.ts'
import { logName } from '../format/location.ts'
import { indexLog, LogView, startEngine } from '../index.ts'

beforeAll(() => startEngine())

async function open(content) {
  const file = new Blob([content])
  const { value: index } = await indexLog(file)
  const view = new LogView(file, index)
  const find = async (search = '', query = {}) => view.cards(await view.query({ view: 'log', search, ...query }))
  return { summary: index.summary, view, find }
}

describe.for([0, 2, 3, 4])('v%i', (version) => {
  const writer = newSession(makeRng('cards'))
    .turn({ calls: [2] })
    .turn()
    .compact()
    .turn({ calls: [1] })
  writer.enqueue()
  const bytes = bytesOf(atVersion(writer, version))

  test("the context is DSH's own, message for message", async () => {
    const { view, find } = await open(bytes)
    const cards = (await find('', { view: 'context' })).filter(
      ({ kind }) => !['request', 'system', 'reasoning'].includes(kind),
    )
    const bodies = await Promise.all(cards.map(({ index }) => view.body(index)))
    const texts = bodies.map(({ parts }) =>
      parts
        .filter(({ type }) => type !== 'arguments')
        .map(({ text }) => text)
        .join(''),
    )
    const { context } = await judgeBytes(bytes, logName(version), { texts: true })
    expect(texts).toEqual(context.filter(({ role }) => role !== 'system').map(({ text }) => text))
  })

  test('cards say what became of them, and the totals count only what is live', async () => {
    const { summary, find } = await open(bytes)
    expect((await find('role:user')).map(({ turn, state }) => [turn, state])).toEqual([
      [1, 'compacted'],
      [2, 'live'],
      [3, 'live'],
    ])
    expect(await find('is:queued')).toMatchObject([{ kind: 'queue' }])
    expect((await find('role:tool turn:<3')).map(({ state }) => state)).toEqual(['compacted', 'compacted'])
    const live = (await find('is:live')).reduce((sum, { tokens }) => sum + tokens, 0)
    expect(Object.values(summary.tokens).reduce((a, b) => a + b)).toBe(live)
    expect(summary.turns.map(({ reason }) => reason)).toEqual(['completed', 'completed', 'completed'])
  })
})

describe('search', () => {
  const texts = ['Say "hello, world"', 'C:\\tmp\\a.txt', '修复会话日志', 'line one\nline two', 'a/b (x+y)', 'ÉCOLE']
  const header = { type: 'session', version: 3, id: 's', createdAt: 1, isSeeded: false, delegationDepth: 0 }
  const prompts = texts.map((text, seq) => ({
    ...{ type: 'user/message', seq, time: 1, surfaceOp: 'append' },
    data: { id: `m${seq}`, role: 'user', source: { kind: 'user' }, content: [{ type: 'text', text }] },
  }))
  const plain = jsonl([header, ...prompts])
  // As Python and PHP write JSON.
  const escaped = plain
    .replace(/[\u0080-\uffff]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .replace('a/b', 'a\\/b')

  test.for([
    ['"hello, world"', [0]],
    ['\\tmp\\a', [1]],
    ['会话', [2]],
    ['two ONE', [3]],
    ['a/b (x+y)', [4]],
    ['école', [5]],
    ['surfaceOp', []],
    ['role:user tokens:>12 line', [3]],
  ])('%s', async ([search, expected]) => {
    for (const content of [plain, escaped]) {
      expect((await (await open(content)).find(search)).map(({ seq }) => seq)).toEqual(expected)
    }
  })
})

test('the cards of a very long log read alike, though the later ones are kept compressed', async () => {
  const header = { type: 'session', version: 3, id: 's', createdAt: 1, isSeeded: false, delegationDepth: 0 }
  const titles = Array.from({ length: 70_000 }, (_, seq) => ({
    ...{ type: 'session/title', seq, time: 1 },
    data: { title: `标题 ${seq}`, messageSeqs: [], source: { kind: 'user' } },
  }))
  const { view } = await open(jsonl([header, ...titles]))
  const indexes = [0, 65_535, 65_536, 69_999]
  expect(view.cards(indexes)).toMatchObject(indexes.map((seq) => ({ seq, kind: 'event', preview: `标题 ${seq}` })))
  expect(() => view.cards([70_000])).toThrow('no card 70000')
})

test('a command that exits with an error is a failure, also where its long output is only skimmed', async () => {
  const writer = newCodingSession(makeRng('failures'))
  for (let turn = 0; turn < 30; turn++) writer.work()
  const { find } = await open(bytesOf({ ...writer, version: 4 }))
  const results = writer.events.filter(({ type }) => type === 'tool/result').map(({ data }) => data.message)
  const exited = results.filter(({ content }) => content[0].text.endsWith('\n[exit code: 1]'))
  expect(exited.some(({ content }) => content[0].text.length > 8000)).toBe(true)
  expect(exited.some(({ content }) => content[0].text.length < 500)).toBe(true)
  expect((await find('is:error')).map(({ messageId }) => messageId)).toEqual(
    results.filter((result) => result.isError || exited.includes(result)).map(({ id }) => id),
  )
})
