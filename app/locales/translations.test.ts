import { expect, test } from 'vitest'
import { FINDING_TEXTS } from '../../workers/engine/api/finding-texts.ts'
import { FINDING_TEXTS_ZH } from './findings.ts'
import { defineTexts } from './i18n.ts'

const modules = import.meta.glob(['./*.ts', '!./*.test.ts'], { eager: true })

const slotsOf = (text) => text && [...new Set(text.match(/\{\w+\}/g))].sort()
const shapeOf = (groups) =>
  Object.entries(groups).flatMap(([group, texts]) =>
    Object.entries(texts).map(([key, text]) => `${group}.${key}: ${JSON.stringify(slotsOf(text))}`),
  )

test('each Chinese finding has the slots and the loss of the English one', () => {
  expect(shapeOf(FINDING_TEXTS_ZH).sort()).toEqual(shapeOf(FINDING_TEXTS).sort())
})

test('each Chinese text of every feature has the slots of the English one', () => {
  const features = Object.entries(modules).filter(([, { t }]) => t)
  const inOne = (language) => Object.fromEntries(features.map(([path, { t }]) => [path, t.texts[language]]))
  expect(Object.keys(inOne('en'))).toContain('./cards.ts')
  expect(shapeOf(inOne('zh')).sort()).toEqual(shapeOf(inOne('en')).sort())
})

test('the count chooses the form, and what fills a slot stays text', () => {
  const en = { cards: '{count} card | {count} cards', places: 'nowhere | once | {count} times', named: 'In {name}' }
  const t = defineTexts({ en, zh: en })
  expect([0, 1, 2, '1,200'].map((count) => t('cards', { count }))).toEqual([
    '0 cards',
    '1 card',
    '2 cards',
    '1,200 cards',
  ])
  expect([0, 1, 7].map((count) => t('places', { count }))).toEqual(['nowhere', 'once', '7 times'])
  expect(t('named', { name: 'a | {name}' })).toBe('In a | {name}')
})
