import { expect, test } from 'vitest'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { keyOf, patched } from '../api/edits.ts'
import { apply, conversation, openAt, VERSIONS } from './edits.fixture.ts'

const SEEDS = Number(process.env.FORGE_RUNS ?? 12)
const TEXTS = ['new words', '新的内容 🙂', 'a "quoted"\nline \\ here', '<script>x</script>', 'half \ud83d pair']
const sometimes = (rng, usual, rare) => (rng.int(0, 39) ? usual : rare)

function randomPatch(rng, content) {
  const text = () => sometimes(rng, rng.pick(TEXTS), ' ')
  const choices = [{ texts: content.texts.map(text) }]
  if (content.attachments.length) choices.push({ dropped: [content.attachments[0].attachmentId] })
  if (content.model) {
    choices.push({ model: sometimes(rng, 'other-model', ''), provider: 'other' })
    choices.push({ usage: { inputTokens: sometimes(rng, rng.int(0, 99), -1), outputTokens: 2 } })
  }
  if (content.name) {
    choices.push({ name: sometimes(rng, 'grep', 'two words') }, { isError: !content.isError })
    choices.push({ arguments: sometimes(rng, JSON.stringify({ query: text() }), '{"open":') })
  }
  return { ...rng.pick(choices), ...rng.pick(choices) }
}

function randomDraft(rng) {
  const optional = () => rng.pick(['', ...TEXTS])
  const call = () => ({ name: 'read', arguments: '{}', result: rng.pick(TEXTS), isError: !rng.int(0, 2) })
  return {
    prompt: optional(),
    reasoning: optional(),
    calls: Array.from({ length: rng.int(0, 2) }, call),
    reply: 'Done.',
  }
}

const comparable = ({ usage, texts, ...content }) => ({ ...content, texts: texts.map((text) => text.toWellFormed()) })
const saidOf = ({ provider, model, ...said }) => comparable(said)

test.each(VERSIONS)('any sequence of edits to a v%i log gives what was forecast, or is refused', async (version) => {
  let applied = 0
  for (let seed = 0; seed < SEEDS; seed++) {
    const rng = makeRng(`batches/${version}/${seed}`)
    let log = await openAt(conversation(seed, { compacted: seed % 3 === 1, interrupted: seed % 4 === 2 }), version)
    for (let round = 0; round < 3; round++) {
      const label = `seed ${seed}, round ${round}`
      const contents = await log.contents()
      const staged = new Map()
      for (const [at, card] of log.cards.entries()) {
        const roll = rng.int(0, card.kind === 'reasoning' ? 29 : 9)
        if (roll === 0) staged.set(keyOf(card), log.exclude(card))
        else if (roll < 3) staged.set(keyOf(card), await log.edit(card, randomPatch(rng, contents[at])))
      }
      const drafts = Array.from({ length: rng.int(0, 2) }, () => randomDraft(rng))
      const forecast = await log.context.forecast(staged)
      const problems = forecast.cards.flatMap(({ problem }) => problem?.code ?? [])
      const after = await apply(log, { edits: [...staged.values()], drafts })
      if (after.refused || problems.length) {
        expect(problems, label).toContain(after.refused)
        continue
      }
      expect(after.faults, label).toEqual([])
      expect(after.summary.header.version).toBe(version)
      const gone = new Set(forecast.cards.filter(({ state }) => state === 'excluded').map(({ key }) => key))
      const expected = log.cards.flatMap((card, at) =>
        gone.has(keyOf(card)) ? [] : [patched(contents[at], staged.get(keyOf(card))?.patch)],
      )
      const actual = (await after.contents()).slice(0, expected.length)
      const hasText = (_, at) => expected[at].texts.some((text) => text.trim())
      expect(actual.filter(hasText).map(saidOf), label).toEqual(expected.filter(hasText).map(saidOf))
      const tokens = Object.values(after.summary.tokens).reduce((sum, count) => sum + count)
      if (!drafts.length) expect(tokens, label).toBe(forecast.tokensAfter)
      log = after
      applied++
    }
  }
  expect(applied).toBeGreaterThan(SEEDS)
})
