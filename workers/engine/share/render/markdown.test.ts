import * as fc from 'fast-check'
import MarkdownIt from 'markdown-it'
import { expect, test } from 'vitest'
import { LABELS } from './labels.ts'
import { MarkdownWriter } from './markdown.ts'

const renderer = new MarkdownIt({ html: true })

function written(texts: string[]) {
  const writer = new MarkdownWriter(LABELS.en)
  return texts.map((text) => writer.item({ kind: 'assistant', text })).join('') + writer.item({ kind: 'turn', turn: 2 })
}

function expectInert(texts: string[]) {
  const html = renderer.render(written(texts))
  expect(html).not.toMatch(/<(img|a|i)\b/)
  expect(html).toMatch(/<h2>Turn 2<\/h2>\n$/)
}

test('indented code does not become markup after a list in the message before', () => {
  const texts = ['- one', '    <img src=x>\n    ![a](b)']
  expectInert(texts)
  expect(renderer.render(written(texts))).toContain('<pre><code>&lt;img src=x&gt;\n![a](b)\n</code></pre>')
})

test('no run of messages makes markup', () => {
  const starts = ['', ' ', '  ', '    ', '\t', '      ', '- ', '1. ', '> ', '  - ', '-', '| ', '\u00a0']
  const pieces = [
    '<i>',
    '![a](b)',
    '[a]: b',
    '[a]',
    '`',
    '``',
    '```',
    '~~~',
    '\\',
    '|',
    '|-|-|',
    'a',
    '<!--',
    '---',
    '',
  ]
  const line = fc.tuple(fc.constantFrom(...starts), fc.array(fc.constantFrom(...pieces), { maxLength: 3 }))
  const message = fc
    .array(line, { maxLength: 4 })
    .map((lines) => lines.map((parts) => parts.flat().join('')).join('\n'))
  fc.assert(fc.property(fc.array(message, { maxLength: 3 }), expectInert), { seed: 1, numRuns: 3000 })
})
