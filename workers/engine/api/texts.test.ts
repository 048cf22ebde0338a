import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { EFFECTS } from '../verdict/effects.ts'
import { FINDING_TEXTS } from './finding-texts.ts'

const manual = readFileSync(new URL('../../../docs/findings.md', import.meta.url), 'utf8').replaceAll('\\', '')
const withoutSlots = (text: string) => text.replace(/\{\w+\}/g, '…')
const SOME_PARAMS = [0, 4].map((version) => ({
  version,
  isFramed: 1,
  isInStep: 1,
  type: 'tool/result',
  field: 'content',
}))

test.for(Object.keys(EFFECTS))("the manual gives DSH's errors and the repair for %s", (code) => {
  const row = manual.split('\n').find((line) => line.startsWith(`| \`${code}\``))
  expect(row).toContain(withoutSlots(FINDING_TEXTS[code].repair))
  for (const rule of [EFFECTS[code]['0.1'], EFFECTS[code]['0.2']])
    for (const params of SOME_PARAMS)
      expect(row).toContain(withoutSlots((rule.impact ? rule : rule(params)).quote ?? ''))
})
