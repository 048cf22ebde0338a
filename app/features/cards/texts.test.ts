import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { diffTexts } from './text-diff.ts'
import { trimmed } from '../../../workers/engine/api/trim.ts'

const text = fc.string({ unit: fc.constantFrom('a', 'b ', '\n', '\r\n', '缓', '🙂'), maxLength: 60 })
const changed = (...args) => diffTexts(...args).flatMap(({ change, text }) => (change === 'same' ? [] : text))

test('a diff spells both of its texts', () => {
  const spell = (parts, other) => parts.flatMap(({ change, text }) => (change === other ? [] : text)).join('')
  const property = fc.property(text, text, fc.boolean(), (before, after, isCode) => {
    const parts = diffTexts(before, after, isCode)
    expect([spell(parts, 'added'), spell(parts, 'removed')]).toEqual([before, after])
  })
  fc.assert(property, { seed: 4 })
})

test('prose differs by word, Chinese by character and code by line', () => {
  expect(changed('use the cache', 'use the queue', false)).toEqual(['cache', 'queue'])
  expect(changed('请清空缓存', '请保留缓存', false)).toEqual(['清空', '保留'])
  expect(changed('a = 1\nb = 2\nc\n', 'a = 3\nb = 4\nc\n', true)).toEqual(['a = 1\nb = 2\n', 'a = 3\nb = 4\n'])
})

test('trimming keeps whole lines and characters at both ends, and only once', () => {
  const lines = Array.from({ length: 900 }, (_, at) => `line ${at}`)
  const kept = trimmed(lines.join('\n')).split('\n')
  expect(kept.filter((line) => !lines.includes(line))).toEqual([
    expect.stringMatching(/^\[… \d+ characters trimmed …\]$/),
  ])
  expect([kept[0], kept.at(-1)]).toEqual(['line 0', 'line 899'])
  expect(trimmed(kept.join('\n'))).toBe(kept.join('\n'))
  expect(trimmed(`a${'🙂'.repeat(3000)}b`).isWellFormed()).toBe(true)
})
