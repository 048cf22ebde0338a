import { expect, test } from 'vitest'
import { partsOf, previewOfArguments, previewOfBlocks, previewOfTool } from './card-text.ts'

test.each([
  ['bash', { command: 'grep "a b"\nls', description: 'Look' }, 'Look · grep "a b" ls'],
  ['bash', { command: 'echo \'"description":"no"\'' }, 'echo \'"description":"no"\''],
  ['todo_write', { todos: ['Add mul', 'Test'].map((content) => ({ content, status: 'pending' })) }, 'Add mul, Test'],
  ['write', { file_path: 'C:\\new.txt', content: 'x' }, 'C:\\new.txt'],
  ['edit', { input: '*** Update File: a.ts\n-x' }, 'a.ts'],
  ['grep', { pattern: 'x', limit: 40 }, 'x 40'],
])('a call of %s is summed up: %j', (tool, values, preview) => {
  expect(previewOfArguments(JSON.stringify(values), tool)).toBe(preview)
})

test("a file tool's output is previewed without its wrapping", () => {
  expect(previewOfTool('a', '<path>/w/a</path> <type>file</type> <content> Created </content>')).toBe('a → Created')
})

test('a change of tools names them', () => {
  const content = [
    { type: 'tool-addition', toolName: 'grep' },
    { type: 'tool-removal', toolName: 'ls' },
  ]
  expect(previewOfBlocks(content)).toBe('+grep −ls')
  const parts = partsOf('system', { type: 'developer/message', data: { message: { content } } })
  expect(parts.map(({ text }) => text)).toEqual(['+grep', '−ls'])
})
