import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { FINDINGS } from './codes.ts'
import { FINDING_TEXTS } from './texts.ts'

const manual = readFileSync(new URL('../../../docs/repair.md', import.meta.url), 'utf8').replaceAll('\\', '')
const withoutSlots = (text: string) => text.replace(/\{\w+\}/g, '…')

test.for(Object.keys(FINDINGS))("the manual gives DSH's error and the repair for %s", (code) => {
  const row = manual.split('\n').find((line) => line.startsWith(`| \`${code}\``))
  expect(row).toContain(withoutSlots(FINDINGS[code].dshError ?? ''))
  expect(row).toContain(withoutSlots(FINDING_TEXTS[code].repair))
})
