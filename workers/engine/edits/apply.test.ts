import { describe, expect, test } from 'vitest'
import { markersIn } from '../../../e2e/support/corpus/content.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { newSession } from '../../../e2e/support/corpus/writer.ts'
import { branchReasons, keyOf } from '../api/edits.ts'
import { continuableTurn, turnsOf } from '../session/turns.ts'
import { apply, conversation, IMAGE, openAt, VERSIONS } from './edits.fixture.ts'

const markerOf = (card) => markersIn([card.preview])[0]
const DRAFT = {
  prompt: 'Count the files.',
  reasoning: 'List them first.',
  calls: [{ name: 'bash', arguments: '{"command":"ls"}', result: 'a b', isError: false }],
  reply: 'Two.',
}

describe.each(VERSIONS)('in a v%i log', (version) => {
  test('an edit and an exclusion leave no copy of the old text', async () => {
    const log = await openAt(conversation(1), version)
    const marked = log.cards.filter(markerOf)
    const edited = await Promise.all(marked.map((card) => log.edit(card, { texts: ['Clean.'] })))
    for (const edits of [edited, marked.map(log.exclude)]) {
      const after = await apply(log, { edits })
      expect(after.faults).toEqual([])
      expect(markersIn([after.allText])).toEqual([])
    }
  })

  test('new arguments, reasoning, injected text and summaries replace every copy', async () => {
    const log = await openAt(conversation(2, { compacted: version > 2 }), version)
    const contents = await log.contents()
    for (const kind of ['tool', 'reasoning', version > 2 ? 'compaction' : 'injected']) {
      const at = log.cards.findIndex((card) => card.kind === kind)
      const old = kind === 'tool' ? JSON.parse(contents[at].arguments).target : contents[at].texts[0]
      const patch = kind === 'tool' ? { arguments: '{"a":1}' } : { texts: ['Clean.'] }
      const after = await apply(log, { edits: [await log.edit(log.cards[at], patch)] })
      expect(after.faults).toEqual([])
      expect(after.allText).not.toContain(JSON.stringify(old).slice(1, -1))
    }
  })

  test('find and replace reaches compacted turns, and spares a card that was reset', async () => {
    const log = await openAt(conversation(3, { compacted: true }), version)
    const substitution = { find: 'mk', replacement: '$&', matchCase: false }
    const [reset, ...edits] = await log.context.substitute(substitution, new Map())
    const after = await apply(log, { edits, scrubs: [{ ...substitution, spared: [keyOf(reset)] }] })
    expect(after.faults).toEqual([])
    expect([...new Set(markersIn([after.allText]))]).toEqual([
      markerOf(log.cards.find((c) => keyOf(c) === keyOf(reset))),
    ])
    expect(after.allText).toContain('$&U')
  })

  test('replacing a single letter leaves names and settings alone', async () => {
    const log = await openAt(conversation(4, { compacted: true }), version)
    const substitution = { find: 'a', replacement: '', matchCase: true }
    const edits = await log.context.substitute(substitution, new Map())
    const after = await apply(log, { edits, scrubs: [{ ...substitution, spared: [] }] })
    expect(after.faults).toEqual([])
    expect(after.cards.map(({ label }) => label)).toEqual(log.cards.map(({ label }) => label))
    expect(after.allText).toContain('"workspace-write"')
    expect(after.allText).toContain('You are a coding agent.')
  })

  test('route and usage can be set, an image dropped, and a stale count goes', async () => {
    const log = await openAt(conversation(5), version)
    const reply = log.cards.find(({ kind }) => kind === 'assistant')
    const fields = { provider: 'p', model: 'm', usage: { inputTokens: 1, outputTokens: 2 } }
    const pictured = log.cards[(await log.contents()).findIndex(({ attachments }) => attachments.length)]
    const edits = [await log.edit(reply, fields), await log.edit(pictured, { dropped: [IMAGE.attachmentId] })]
    const after = await apply(log, { edits })
    const replies = (await after.contents()).filter(({ kind }) => kind === 'assistant')
    expect(after.faults).toEqual([])
    expect(replies[0]).toMatchObject(fields)
    expect(replies.map(({ usage }) => Boolean(usage))).toEqual(replies.map((_, at) => at < replies.length - 1))
    expect(after.allText).not.toContain(IMAGE.attachmentId)
  })

  test('a draft becomes a whole turn, also in a blank session', async () => {
    for (const writer of [conversation(6), newSession(makeRng('blank'))]) {
      const log = await openAt(writer, version)
      const after = await apply(log, { drafts: [DRAFT] })
      expect(after.faults).toEqual([])
      expect(after.summary.turns).toHaveLength(log.summary.turns.length + 1)
      const texts = (await after.contents()).slice(-4).map(({ texts }) => texts[0])
      expect(texts).toEqual(['Count the files.', 'List them first.', 'a b', 'Two.'])
    }
  })
})

test('an edit survives growth, and is refused once its message has changed or been compacted', async () => {
  const writer = newSession(makeRng('growing')).turn({ calls: [1] })
  const log = await openAt(writer, 0)
  const edits = [await log.edit(log.cards[0], { texts: ['Mine.'] })]
  const grown = await apply(await openAt(writer.turn(), 3), { edits })
  expect(grown.cards[0].preview).toBe('Mine.')
  expect(await apply(grown, { edits })).toEqual({ refused: 'edit-changed' })
  expect(await apply(await openAt(writer.compact(), 0), { edits })).toEqual({ refused: 'edit-gone' })
})

test('a message that was replaced later keeps its turn', async () => {
  const { cards } = await openAt(conversation(7), 0)
  expect(cards.filter(({ kind }) => kind === 'user').map(({ turn }) => turn)).toEqual([1, 2, 3, 4])
})

test('a turn that is excluded whole leaves nothing to retry or continue', async () => {
  const log = await openAt(conversation(8), 0)
  const { events, faults } = await apply(log, { edits: log.cards.filter(({ turn }) => turn === 4).map(log.exclude) })
  const turns = turnsOf(events)
  expect(faults).toEqual([])
  expect(turns.map(({ prompt }) => Boolean(prompt))).toEqual([true, true, true, false])
  expect(continuableTurn(turns)).toBeUndefined()
})

test('only the content of prompts and results can be changed in place', () => {
  const reasons = (kind, edit) => branchReasons({ edits: [{ kind, messageId: 'm', ...edit }], scrubs: [] })
  expect(reasons('user', { patch: { texts: ['a'], dropped: ['b'] } })).toEqual([])
  expect(reasons('tool', { patch: { texts: ['a'] } })).toEqual([])
  expect(reasons('tool', { patch: { isError: false } })).toEqual(['flag'])
  expect(reasons('tool', { patch: { arguments: '{}' } })).toEqual(['call'])
  expect(reasons('reasoning', { patch: { texts: ['a'] } })).toEqual(['reply'])
  expect(reasons('user', { excluded: true })).toEqual(['exclusion'])
})
