import { expect, test } from 'vitest'
import { markDifferences } from './word-marks.ts'

const shown = (...sides) =>
  markDifferences(...sides.map((texts) => texts.map((text) => ({ type: 'reply', text })))).map((parts) =>
    parts.map((runs) => runs.map(({ text, differs }) => (differs ? `[${text}]` : text)).join('')),
  )

test('each side keeps its text, with the words that the other lacks', () => {
  expect(shown(['Hi', 'a red dot\n'], ['Hi', '', 'a red square\n'])).toEqual([
    ['Hi', 'a red [dot]\n'],
    ['Hi', '', 'a red [square]\n'],
  ])
  expect(shown(['去爬山吧'], ['去海边吧'])).toEqual([['去[爬山]吧'], ['去[海边]吧']])
})
