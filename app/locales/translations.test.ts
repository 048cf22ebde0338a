import { expect, test } from 'vitest'
import { FINDING_TEXTS } from '../../workers/engine/api/texts.ts'
import { FINDING_TEXTS_ZH } from './findings.ts'
import { i18n } from './i18n.ts'

import.meta.glob(['./*.ts', '!./*.test.ts'], { eager: true })

const slotsOf = (text) => text && [...new Set(text.match(/\{\w+\}/g))].sort()
const shapeOf = (groups) =>
  Object.entries(groups).flatMap(([group, texts]) =>
    Object.entries(texts).map(([key, text]) => `${group}.${key}: ${JSON.stringify(slotsOf(text))}`),
  )

test('each Chinese finding has the slots and the loss of the English one', () => {
  expect(shapeOf(FINDING_TEXTS_ZH).sort()).toEqual(shapeOf(FINDING_TEXTS).sort())
})

test('each Chinese text of every feature has the slots of the English one', () => {
  const { en, zh } = i18n.global.messages.value
  expect(Object.keys(en)).toContain('cards')
  expect(shapeOf(zh).sort()).toEqual(shapeOf(en).sort())
})
