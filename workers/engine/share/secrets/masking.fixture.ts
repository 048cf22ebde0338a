import { expect, test } from 'vitest'
import { startEngine } from '../../index.ts'
import { Detector } from './detector.ts'
import { Masker } from './masker.ts'

await startEngine()

export const RANDOM = 'Zk8qLw3Vn7Rt2Yx9Bc4M'

export function maskerFor(texts: string[], options = {}) {
  const detector = new Detector()
  for (const text of texts) detector.scan(text)
  return new Masker(detector.found, { terms: [], unmasked: [], ...options })
}

export const masked = (text: string, options?) => maskerFor([text], options).mask(text)

/** Each case is a text with `§` in the places of a value, and that value. */
export const onlyTheValueGoes = (cases: string[][]) =>
  test.each(cases)('only the value goes from %j: %s', (frame, value) => {
    expect(masked(frame.replaceAll('§', () => value)).replace(/\[(masked-[\w-]+|home)\]/g, '§')).toBe(frame)
  })

export const stays = (texts: string[]) => test.each(texts)('%j stays', (text) => expect(masked(text)).toBe(text))
