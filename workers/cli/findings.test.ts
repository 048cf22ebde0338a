import { expect, test } from 'vitest'
import { EFFECTS } from '../engine/verdict/effects.ts'
import { describeFindings } from './findings.ts'

test('no finding is printed with an empty slot', () => {
  const place = { byte: 0, endByte: 0, line: 1 }
  const findings = Object.keys(EFFECTS).map((code) => ({ code, params: {}, impact: 'load', ...place }))
  const lines = describeFindings({ findings, findingCounts: {}, release: '0.2' })
  expect(lines.length).toBeGreaterThan(findings.length)
  expect(lines.filter((line) => /\{\w+\}|undefined/.test(line))).toEqual([])
})
