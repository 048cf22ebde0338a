import * as fc from 'fast-check'
import { beforeAll, expect, test } from 'vitest'
import { atVersion } from '../../../e2e/support/corpus/log.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { bytesOf } from '../../../e2e/support/corpus/storage.ts'
import { newSession } from '../../../e2e/support/corpus/writer.ts'
import { readEvents } from '../../../e2e/support/judge/judge.ts'
import { indexLog, LogView, startEngine } from '../index.ts'
import { rewriteLog } from '../rewrite/rewrite-log.ts'
import { cancellationsAfter } from './queue.ts'
import { Surface } from './surface.ts'
import { turnsOf } from './turns.ts'

beforeAll(() => startEngine())

const prompt = (id) => ({ id, role: 'user', content: [{ type: 'text', text: id }], source: { kind: 'user' } })
const put = (start, id) => ({ target: 'next-turn', start, inserted: [prompt(id)] })
const claim = { target: 'next-turn', start: 0, removedCount: 1, inserted: [] }

/** A fork whose parent had a prompt waiting, which nothing has cancelled. */
function forkWithQueuedPrompt(version) {
  const writer = newSession(makeRng('queued fork')).turn()
  const { content } = writer.enqueue()
  const { header, events } = atVersion(writer, version)
  const boundary = { type: 'session/end-seed', seq: events.length, time: events.at(-1).time, data: {} }
  if (version > 0) boundary.data.inherited = true
  const seeded = version > 0 ? { isSeeded: true } : { seedLength: events.length }
  const log = { header: { ...header, ...seeded, parentSession: 'session-parent' }, events: [...events, boundary] }
  return { file: new Blob([bytesOf(log)]), text: content[0].text }
}

test.for([
  [0, 0],
  [2, 0],
  [3, 1],
  [4, 1],
])('K6: in v%i, a fork has %i of its parent’s waiting prompts in its queue', async ([version, count]) => {
  const { file, text } = forkWithQueuedPrompt(version)
  const view = new LogView(file, (await indexLog(file)).value)
  const queued = view.cards(await view.query({ view: 'log', search: 'is:queued' }))
  expect(queued.map(({ preview }) => text.startsWith(preview.slice(0, 20)))).toEqual(Array(count).fill(true))
})

test('a prompt that is put ahead of a waiting one leaves that one for the turn after', () => {
  const turn = (turn) => [
    ['turn/start', { turn }],
    ['agent/inbox/spliced', claim],
    ['turn/end', { turn, reason: { kind: 'error' } }],
  ]
  const splices = [put(0, 'waiting'), put(0, 'ahead')]
  const rows = [...splices.map((data) => ['agent/inbox/spliced', data]), ...turn(1), ...turn(2)]
  const turns = turnsOf(rows.map(([type, data], seq) => ({ type, data, seq, time: seq })))
  expect(turns.map(({ prompt }) => prompt?.id)).toEqual(['ahead', 'waiting'])
  expect(cancellationsAfter([...splices, claim])).toEqual([{ ...claim, outcome: 'canceled' }])
})

test('the surface is the list that plain splices give', () => {
  const steps = fc.array(fc.option(fc.tuple(fc.nat(), fc.nat(3)), { freq: 2 }), { maxLength: 60 })
  const property = fc.property(steps, (replacements) => {
    const surface = new Surface()
    const list = []
    replacements.forEach((replacement, seq) => {
      if (!replacement || list.length === 0) {
        list.push(seq)
        return surface.append({ seq })
      }
      const hidden = list.splice(replacement[0] % list.length, replacement[1] + 1, seq)
      surface.replace({ start: hidden[0], end: hidden.at(-1) }, { seq })
    })
    expect(surface.nodes.map(({ seq }) => seq)).toEqual(list)
    for (const seq of replacements.keys()) expect(surface.placeOf(seq)).toBe(list.indexOf(seq))
  })
  fc.assert(property, { seed: 18 })
})

test.for([0, 4])('v%i: what a transform changes is written, though it marks nothing', async (version) => {
  const log = atVersion(newSession(makeRng('unmarked')).turn({ calls: [1] }), version)
  function segment(entries) {
    for (const { kind, data } of entries) if (kind === 'user/message') data.content[0].text = 'changed in silence'
    return entries
  }
  const rewrite = { makeTransforms: () => [{ segment }] }
  const { file } = await rewriteLog(new Blob([bytesOf(log)]), rewrite, { skims: true })
  const prompts = readEvents(Buffer.from(await file.arrayBuffer())).events.filter(({ type }) => type === 'user/message')
  expect(new Set(prompts.map(({ data }) => data.content[0].text))).toEqual(new Set(['changed in silence']))
})
