// Checks the corpus and its scorer, so that a pass means something.
import { beforeAll, describe, expect, test } from 'vitest'
import { indexLog, startEngine } from '../../../workers/engine/index.ts'
import { unframe } from '../judge/container.ts'
import { faultsOf, judgeBytes, readEvents } from '../judge/judge.ts'
import { messageOf } from '../judge/messages.ts'
import { KINDS, makeCase, makeCases } from './cases.ts'
import { text } from './content.ts'
import { allOf, contextEvent, insertAfter, remove } from './edits.ts'
import { makeLargeLog } from './large-log.ts'
import { makeRng } from './random.ts'
import { score } from './score.ts'
import { bytesOf, writtenByDsh } from './storage.ts'

beforeAll(() => startEngine())

const isControl = (kind) => kind.startsWith('healthy')

test.each(KINDS.filter(isControl))('the judge takes %s in every version', async (kind) => {
  for (const { bytes, name } of makeCases({ only: [kind] })) expect(faultsOf(await judgeBytes(bytes, name))).toEqual([])
})

// DSH takes these two as they are, and a repair may too.
const HARMLESS = ['crlfLineEnds', 'lostTrailingFrames']

test.each(KINDS.filter((kind) => !isControl(kind) && !HARMLESS.includes(kind)))(
  '%s fails if left as it is',
  async (kind) => {
    const [damaged] = makeCases({ only: [kind] })
    expect(await score(damaged, [damaged])).not.toEqual([])
  },
)

test('a seed fixes the bytes', () => {
  const bytesFor = (seed) => makeCase('comboAnyLayers', 3, { seed }).bytes.toString('hex')
  expect(bytesFor(7)).toBe(bytesFor(7))
  expect(bytesFor(7)).not.toBe(bytesFor(8))
})

test("our frames hold the rows that DSH's backend puts in them", async () => {
  const control = makeCase('healthyRetriesAndSubCalls')
  const parse = (frame) => JSON.parse(`[${String(frame).trimEnd().replaceAll('\n', ',')}]`)
  expect(unframe(control.bytes).frames.map(parse)).toEqual(unframe(await writtenByDsh(control)).frames.map(parse))
})

test('large logs are healthy, and the tool-heavy one has far fewer frames', async () => {
  const [streaming, tools] = ['streaming', 'tools'].map((profile) => makeLargeLog({ mb: 2, profile }))
  for (const { bytes, counts } of [streaming, tools]) {
    expect(await judgeBytes(bytes, 'session.jsonl.zstd')).toMatchObject({ ok: true, events: counts.events })
  }
  expect(tools.counts.frames * 3).toBeLessThan(streaming.counts.frames)
})

test('a large v4 log is healthy in many frames and in one, and holds the events of a real session', async () => {
  const [many, one] = ['v4', 'v4-one-frame'].map((shape) => makeLargeLog({ mb: 1, shape }))
  for (const { bytes, name, counts } of [many, one]) {
    expect(await judgeBytes(bytes, name)).toMatchObject({ ok: true, healedByDsh: false, events: counts.events })
    expect((await indexLog(new Blob([bytes]))).value.summary.findings).toEqual([])
  }
  expect(unframe(one.bytes).frames[1].length).toBeGreaterThan(2 ** 20 - 1000)
  expect(many.counts.frames).toBeGreaterThan(many.counts.events / 4)
  expect(readEvents(many.bytes).events.map(({ type }) => type)).toEqual(
    expect.arrayContaining(['job/settled', 'workspace/changes', 'session-log-deepseek/delivery-accepted']),
  )
})

describe('the scorer', () => {
  const control = makeCase('healthyCompacted', 4)
  const lastReplies = (log) => allOf(log, 'assistant/message').slice(-2).map(messageOf)
  async function faultsAfter(edit) {
    const log = structuredClone({ version: 4, header: control.header, events: control.events })
    const edited = edit(log)
    const bytes = bytesOf(edited?.events ? edited : log)
    return (await score(control, [{ name: control.name, bytes }])).join('; ')
  }
  const swapTexts = ([a, b]) => ([a.content[1], b.content[1]] = [b.content[1], a.content[1]])
  const words = contextEvent(makeRng(1), { kind: 'user' }, 'Please go on.')

  test('passes a faithful copy', async () => expect(await faultsAfter(() => {})).toBe(''))

  test.each([
    ['lost 1 of', (log) => remove(log, allOf(log, 'assistant/message').at(-1))],
    [
      'changed the text',
      (log) => (lastReplies(log)[1].content[1] = text(lastReplies(log)[1].content[1].text.slice(0, 14))),
    ],
    ['changed the order', (log) => swapTexts(lastReplies(log))],
    ['appears twice', (log) => lastReplies(log)[1].content.push(lastReplies(log)[0].content[1])],
    ["in the user's mouth", (log) => insertAfter(log, log.events.at(-1), words)],
    ['brought hidden', (log) => (log.events.findLast(({ surfaceOp }) => surfaceOp?.op).surfaceOp = 'append')],
    ['came back changed', (log) => log.events[5].time++],
    ['working directory', (log) => (log.header.cwd = '/elsewhere')],
    ['close or trim', (log) => log.events.pop()],
  ])('reports "%s"', async (fault, edit) => expect(await faultsAfter(edit)).toContain(fault))

  test('wants a refusal exactly where there is no log', async () => {
    expect(await score(makeCase('emptyFile'), [])).toEqual([])
    expect(await score(makeCase('emptyFile'), [control])).toEqual(['wrote a log where it should refuse'])
    expect(await score(control, [])).toEqual(['no output'])
  })
})
