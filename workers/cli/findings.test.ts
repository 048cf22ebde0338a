import { expect, test } from 'vitest'
import { FINDINGS } from '../engine/api/codes.ts'
import { describeFindings } from './findings.ts'

test('no finding is printed with an empty slot', () => {
  const findings = Object.keys(FINDINGS).map((code) => ({ code, params: {}, byte: 0, endByte: 0, line: 1 }))
  const lines = describeFindings({ findings, findingCounts: {} })
  expect(lines.length).toBeGreaterThan(findings.length)
  expect(lines.filter((line) => /\{\w+\}/.test(line))).toEqual([])
})
