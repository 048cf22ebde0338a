import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { describeCall, parseArguments } from './call-view.ts'
import { linesOfHunk, splitLines, textOfLines } from './code-lines.ts'
import { hunksBetween } from './hunks.ts'

const describe = (name: string, values: unknown, output = '') => describeCall({ name, arguments: values, output })
const diffsOf = (values: object) => describe('edit', values).map((part) => [part.path, textOfLines(part)])

test('a command is a terminal, with the arguments that it has beside', () => {
  expect(describe('bash', { command: 'ls', description: 'List', timeout: 5 }, 'a')).toEqual([
    { kind: 'fields', fields: [['timeout', '5']] },
    { kind: 'terminal', title: 'List', command: 'ls', output: 'a' },
  ])
})

test("a read is the file's code with its numbers, and a failed one is not", () => {
  const output = '<path>/w/a.ts</path>\n<type>file</type>\n<content>\n7: a\n8: \n\n(End of file)\n</content>'
  const lines = [
    { number: 7, text: 'a' },
    { number: 8, text: '' },
    { role: 'note', text: '(End of file)' },
  ]
  expect(describe('read', { file_path: 'a.ts' }, output)).toEqual([{ kind: 'code', path: '/w/a.ts', lines }])
  const failed = describeCall({ name: 'read', arguments: { file_path: 'a' }, output: 'No such file', isError: true })
  expect(failed.map(({ kind }) => kind)).toEqual(['fields', 'output'])
})

test('an edit is a diff of what changes, file by file', () => {
  expect(diffsOf({ file_path: 'a', old_string: 'x\ny', new_string: 'x\nz' })).toEqual([['a', ' x\n-y\n+z']])
  expect(
    diffsOf({ input: '*** Begin Patch\n*** Update File: a\n@@\n-x\n+y\n*** Delete File: b\n*** End Patch' }),
  ).toEqual([
    ['a', '-x\n+y'],
    ['b', '*** Delete File: b'],
  ])
})

test('arguments that parsing would change stay as they are written', () => {
  for (const json of ['{"a":"first","a":"second"}', '{"a":'])
    expect(describe('bash', parseArguments(json))).toEqual([{ kind: 'fields', fields: [['arguments', json]] }])
})

test('no word of a call is hidden', () => {
  const signs = ['', ' ', '-', '+', '--- ', '+++ ', '--- a/', '@@ ', '*** Update File: ', '```', '3: ', '<path>', '\t']
  const text = fc.array(fc.tuple(fc.constantFrom(...signs), fc.boolean()), { maxLength: 6 })
  const keys = ['file_path', 'path', 'command', 'description', 'content', 'old_string', 'new_string', 'input', 'other']
  const names = fc.constantFrom('bash', 'read', 'write', 'edit', 'apply_patch', 'str_replace_editor', 'other')
  const property = fc.property(names, fc.dictionary(fc.constantFrom(...keys), text), text, (name, fields, output) => {
    const words = []
    const spell = (lines) =>
      lines.map(([sign, hasWord]) => sign + (hasWord ? words[words.push(`w${words.length}_`) - 1] : '')).join('\n')
    const values = Object.fromEntries(Object.entries(fields).map(([key, lines]) => [key, spell(lines)]))
    const shown = JSON.stringify(describe(name, values, spell(output)))
    expect(words.filter((word) => !shown.includes(word))).toEqual([])
  })
  fc.assert(property, { seed: 1, numRuns: 5000 })
})

test("a hunk's lines have their numbers in the old and the new text", () => {
  const text = fc.array(fc.constantFrom('a', 'b', 'c', ''), { maxLength: 30 }).map((lines) => lines.join('\n'))
  const property = fc.property(text, text, (before, after) => {
    for (const { role, number, text } of hunksBetween(before, after).flatMap(linesOfHunk))
      if (role !== 'note') expect(splitLines(role === 'removed' ? before : after)[number - 1]).toBe(text)
  })
  fc.assert(property, { seed: 1 })
})
