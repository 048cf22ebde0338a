// Each reason to suspect a word, and each excuse, is tried on its own example.
import { expect, test } from 'vitest'
import { EXCUSES } from './excuses.ts'
import { masked, maskerFor, VIEWS } from './masking.fixture.ts'
import { inPlainWords, NEAR_CUE, SLOTS, STATED } from './neighbourhood.ts'

const marked = (example: string) => example.replace(/«.*»/, '§')
const written = (example: string) => example.replace(/[«»]/g, '')

test.for(Object.entries({ ...NEAR_CUE, ...SLOTS }))('only the word goes from %j', ([example, pattern]) => {
  expect(inPlainWords(marked(example))).toMatch(pattern)
  for (const view of Object.values(VIEWS))
    expect(masked(view(written(example))).replace('[masked-password-1]', '§')).toBe(view(marked(example)))
})

test.for(Object.keys(STATED))('the word in %j is masked everywhere', (example) => {
  expect(maskerFor([written(example)]).mask('see swordfish')).toBe('see [masked-password-1]')
})

test.for(EXCUSES.flatMap(([, excuses]) => Object.entries(excuses)))('%j is excused', ([example, pattern]) => {
  expect(inPlainWords(marked(example))).toMatch(pattern)
  for (const view of Object.values(VIEWS)) expect(masked(view(written(example)))).toBe(view(written(example)))
})

test('a sentence that names a function is not taken for code', () => {
  expect(masked('If login() fails, the password is orange')).toBe(
    'If login() fails, the password is [masked-password-1]',
  )
})

test('a doubtful word that code uses as a name does not spread', () => {
  const code = '// Ask the user for draft2019.\nconst checker = make(draft2019)'
  expect(masked(code)).toBe(code.replace('draft2019', '[masked-password-1]'))
})
