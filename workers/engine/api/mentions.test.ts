import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { current } from '../../../e2e/support/judge/dsh-packages.ts'
import { mentionLinksIn, withMentions } from './mentions.ts'

const { formatSessionReferenceMention: linkOf, parseSessionReferenceText: takenUp } =
  await current('dsh-session-reference')
const relinked = (text, mentions) => withMentions([{ type: 'text', text }], mentions)[0].text

test('DSH makes the same text and mentions of a prompt whose links were put back', () => {
  const label = fc.constantFrom('Plan', 'Plan B', 'a]b\\', '@Plan', '计划 🙂')
  const mention = fc.record({ sessionId: fc.string({ unit: 'grapheme', minLength: 1 }), label })
  const parts = fc.uniqueArray(fc.tuple(fc.constantFrom('', ' ', 'me@x ', '\n'), mention), {
    selector: ([, { sessionId }]) => sessionId,
    maxLength: 4,
  })
  fc.assert(
    fc.property(parts, (sent) => {
      const typed = sent.map(([words, each]) => words + linkOf(each)).join('')
      const { text, references } = takenUp(typed)
      expect(relinked(text, references)).toBe(typed)
      expect(mentionLinksIn(typed).map(({ label }) => label)).toEqual(references.map(({ label }) => label))
    }),
    { seed: 1 },
  )
})

test('a mention that was edited out stays out', () => {
  const [first, second] = ['One', 'Two'].map((label) => ({ sessionId: label, label }))
  expect(relinked('See @Two', [first, second])).toBe(`See ${linkOf(second)}`)
})
