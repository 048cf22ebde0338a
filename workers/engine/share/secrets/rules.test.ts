import { describe, expect, test } from 'vitest'
import { masked, maskerFor, VIEWS } from './masking.fixture.ts'
import { RULES } from './rules/index.ts'

describe.each(RULES)('$name', ({ name, hits, misses, origin }) => {
  test.for(hits)('masks %j, however a tool shows it', (example) => {
    const text = example.replace(/[«»]/g, '')
    const masker = maskerFor([text], { origin })
    expect(masker.mask(text).replace(/\[(masked-[\w-]+|home)\]/g, '§')).toBe(example.replace(/«[^»]*»/g, '§'))
    expect(masker.hits.map(({ rule }) => rule)).toContain(name)
    for (const view of Object.values(VIEWS)) expect(masked(view(text), { origin })).toMatch(/\[(masked-|home)/)
  })

  test.for(misses)('leaves %j, however a tool shows it', (text) => {
    for (const view of Object.values(VIEWS)) expect(masked(view(text), { origin })).toBe(view(text))
  })
})
