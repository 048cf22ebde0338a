import { describe, expect, test } from 'vitest'
import { conversation } from '../../../e2e/app/conversation.ts'
import { atVersion } from '../../../e2e/support/corpus/log.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { newSession } from '../../../e2e/support/corpus/writer.ts'
import { makeEntry } from '../format/events.ts'
import { V4 } from '../format/v4.ts'
import { rewriteEvents } from '../rewrite/rewrite-events.ts'
import { editEvents } from './apply.ts'
import { apply, openAt } from './edits.fixture.ts'

const dataOf = (writer, type: string) => writer.events.find((event) => event.type === type).data
const todos = (content: string) => ({ todos: [{ content, status: 'pending' }] })

async function replaced(writer, version: number, find: string, replacement = 'gone') {
  const log = await openAt(writer, version)
  const substitution = { find, replacement, matchCase: true }
  const edits = await log.context.substitute(substitution, new Map())
  const after = await apply(log, { edits, scrubs: [{ ...substitution, spared: [] }] })
  expect(after.faults).toEqual([])
  return after.allText
}

/** A session whose first reply makes these calls. Each leaves its record before its result. */
function withCalls(calls: [name: string, args: object, record?: string, data?: object][]) {
  const writer = newSession(makeRng('calls'))
  const { add, reply } = writer
  writer.reply = (at, blocks) => {
    for (const [index, block] of blocks.filter(({ type }) => type === 'tool-call').entries())
      Object.assign(block, { name: calls[index][0], arguments: JSON.stringify(calls[index][1]) })
    reply.call(writer, at, blocks)
  }
  const waiting = [...calls]
  writer.add = (type, ...rest) => {
    const [, , record, data] = (type === 'tool/result' && waiting.shift()) || []
    if (record) writer.add(record, data)
    return add.call(writer, type, ...rest)
  }
  return writer.turn({ calls: [calls.length] })
}

const search = (query: string) => ({
  ...{ endpoint: 'https://search.test', apiVersion: '1' },
  body: {
    ...{ model: 'm', max_tokens: 9, tools: [{ type: 'web_search_20250305', name: 'web_search', max_uses: 1 }] },
    messages: [{ role: 'user', content: [{ type: 'text', text: `Search the web for: ${query}` }] }],
  },
})

describe.each([0, 4])('in a v%i log', (version) => {
  test.each(['swordfish', '用swordfish登录'])('find and replace reaches the to-do "%s"', async (content) => {
    const writer = newSession(makeRng('todo'))
    writer.turn({ during: () => writer.add('todo/write', todos(content)) })
    expect(await replaced(writer, version, 'swordfish')).toContain(content.replace('swordfish', 'gone'))
  })

  test("find and replace reaches a provider's errors", async () => {
    const writer = newSession(makeRng('errors')).turn({ retries: 1 })
    const message = 'Incorrect key: swordfish'
    dataOf(writer, 'llm/retry').failure.message = message
    dataOf(writer, 'turn/end').reason = { kind: 'error', error: { message, code: 'AUTH' } }
    expect(await replaced(writer, version, 'swordfish')).not.toContain('swordfish')
  })

  test.each([false, true])('find and replace reaches a number in arguments (compacted: %s)', async (compacted) => {
    const writer = withCalls([['unlock', { pin: 482913 }]]).turn()
    if (compacted) writer.compact()
    expect(await replaced(writer, version, '482913')).not.toContain('482913')
    expect(await replaced(writer, version, '482913', '111')).toContain(String.raw`{\"pin\":111}`)
  })

  test.each(['Logging in with "swordfish".', 'Swordfish login', '排查swordfish问题'])(
    'the title %s is remade without the word',
    async (title) => {
      const log = await openAt(conversation(title, [['Log in with swordfish please', { says: 'Done' }]]), version)
      const after = await apply(log, { edits: [await log.edit(log.cards[0], { texts: ['Log in with it please'] })] })
      expect(after.allText).not.toMatch(/swordfish/i)
    },
  )

  test('a record that repeats the arguments of a call goes with them', async () => {
    const writer = withCalls([
      ['todo_write', todos('Try swordfish'), 'todo/write', todos('Try swordfish')],
      ['web_search', { query: 'is swordfish safe' }, 'web/deepseek-search-llm-request', search('is swordfish safe')],
      ['web_search', { query: 'weather today' }, 'web/deepseek-search-llm-request', search('weather today')],
    ])
    const log = await openAt(writer, version)
    const cards = log.cards.filter(({ kind }) => kind === 'tool').slice(0, 2)
    const reworded = await Promise.all(cards.map((card) => log.edit(card, { arguments: '{}' })))
    for (const edits of [reworded, cards.map(log.exclude)]) {
      const after = await apply(log, { edits })
      expect(after.faults).toEqual([])
      expect(after.allText).not.toContain('swordfish')
      expect(after.allText).toContain('Search the web for: weather today')
    }
  })
})

describe('records of a shape that the engine does not know', () => {
  const SECRET = 'deploy --token hunter2hunter2 --region far-away'
  function withRecord(type: string, dataOf: (callId: string) => object, { isLate = false } = {}) {
    const writer = withCalls([['bash', { command: SECRET }]]).turn()
    if (isLate) writer.turn()
    const log = atVersion(writer, 4)
    const call = log.events.findIndex((event) => event.type === 'tool/call')
    const at = isLate ? log.events.length : log.events.findIndex((event) => event.type === 'step/end')
    return { log, at, record: { type, data: dataOf(log.events[call].data.callId) } }
  }
  async function excluded({ log, at, record }) {
    const known = Object.hasOwn(V4.payloads, record.type)
    const insert = {
      segment: (entries) =>
        entries.flatMap((entry) => {
          if (entry.seq !== at - 1) return [entry]
          return [
            entry,
            { ...makeEntry('other', record.data, entry, record.type), rest: known ? undefined : { ignorable: true } },
          ]
        }),
    }
    const { events } = rewriteEvents(log.header, log.events, { makeTransforms: () => [insert] })
    expect(events.map(({ type }) => type)).toContain(record.type)
    const { id, source } = events.find(({ type }) => type === 'tool/result').data.message
    const edits = [{ kind: 'tool', messageId: id, callId: source.callId, excluded: true }]
    return (await editEvents(log.header, events, { edits, scrubs: [], drafts: [] })).events
  }

  test.each([
    ['whole', () => ({ ran: { line: SECRET } })],
    ['cut short', () => ({ label: `${SECRET.slice(0, 22)}…` })],
    ['among other words', () => ({ note: `About to run "${SECRET}" now` })],
    ['by one telling word', () => ({ args: ['hunter2hunter2'] })],
    ['in an encoding, beside the id of its call', (callId) => ({ of: callId, line: `hunter2 ${btoa(SECRET)}` })],
  ])('one goes that repeats an excluded call %s', async (_, dataOf) => {
    expect(JSON.stringify(await excluded(withRecord('audit/entry', dataOf)))).not.toContain('hunter2')
  })

  test('one goes that repeats it turns later, and one stays that does not', async () => {
    const late = withRecord('audit/entry', () => ({ summary: 'Used hunter2hunter2 once' }), { isLate: true })
    expect(JSON.stringify(await excluded(late))).not.toContain('hunter2')
    const other = withRecord('audit/entry', () => ({ summary: 'A deploy took place' }))
    expect(JSON.stringify(await excluded(other))).toContain('A deploy took place')
  })

  test('one that others depend on keeps its shape', async () => {
    const data = { version: 0, childId: 'child', childCreatedAt: 1, mode: 'continuable', label: SECRET }
    const events = await excluded(withRecord('subagent/catalog', () => ({ ...data })))
    expect(events.find(({ type }) => type === 'subagent/catalog').data).toEqual({ ...data, label: '[removed]' })
  })
})
