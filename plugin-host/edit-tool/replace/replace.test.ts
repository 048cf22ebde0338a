import { expect, test } from 'vitest'
import { Desk } from '../editor.fixture.ts'

test.each([
  [
    'typography keeps the bytes of kept lines',
    '// “a” – b\nn = 1\n',
    '// "a" - b\nn = 1',
    '// "a" - b\nn = 2',
    '// “a” – b\nn = 2\n',
  ],
  ['a non-breaking space', 'a\u00A0b\nc\n', 'a b\nc', 'a b\nd', 'a\u00A0b\nd\n'],
  ['a loose deletion takes its lines', 'a\n\tb\n\tc\nd\n', '  b\n  c\n', '', 'a\nd\n'],
  ['a loose deletion adds no final newline', 'a\r\n\tb', '  b\n', '', 'a'],
  [
    'a new recipe keeps its tab',
    'A = a \\\n    b\nc:\n\td\nB = \\\n    e\nall: \n',
    'all:\n',
    'all:\n\tcc\n',
    'A = a \\\n    b\nc:\n\td\nB = \\\n    e\nall: \n\tcc\n',
  ],
  ['text under a list number', '1. a \n- b\n  c\n', '1. a\n', '1. a\n   d\n', '1. a \n   d\n- b\n  c\n'],
  ['eight spaces for a tab', 'f {\n\ta\n}\n', '        a', '        b\n                a', 'f {\n\tb\n\t\ta\n}\n'],
  [
    'tabs below a quotation without its margin',
    '\t\ta\n\t\tb\n',
    'a\nb',
    'a\nif b:\n\tc',
    '\t\ta\n\t\tif b:\n\t\t\tc\n',
  ],
  ['a tab in a file that has none', 'a: \n  b\n', 'a:\n', 'a:\n\tc\n', 'a: \n  c\n  b\n'],
  ['a quoted newline that the file lacks', 'a\nb', 'b\n', 'c\n', 'a\nc'],
  ['a kept line between changes keeps its ending', 'a\nb\r\nc\n', 'a\nb\nc', 'x\ny\nb\nz', 'x\ny\nb\r\nz\n'],
  ['the ending after joined lines stays', 'a\r\nb\nc\n', 'a\nb', 'ab', 'ab\nc\n'],
  ['a new line takes the ending before it', 'a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
  [
    'one quoted depth, deeper new lines',
    'f {\n\tgo()\n}\n',
    '    go()',
    '    if a {\n        go()\n    }',
    'f {\n\tif a {\n\t\tgo()\n\t}\n}\n',
  ],
  [
    'a shallower new line',
    'a:\n    b:\n        c\n        d\n',
    '    c\n    d',
    '    c\ne',
    'a:\n    b:\n        c\n    e\n',
  ],
  [
    'alignment below a new level',
    'a:\n    b \n    c\n',
    'b\nc',
    'b\nif c:\n    f(1,\n      2)',
    'a:\n    b \n    if c:\n        f(1,\n          2)\n',
  ],
  [
    'stars stay aligned',
    'f {\n\ta\n\tb\n}\n',
    '  a\n  b',
    '  /**\n   * Why\n   */\n  a\n  b',
    'f {\n\t/**\n\t * Why\n\t */\n\ta\n\tb\n}\n',
  ],
  ['new lines that already use tabs', 'f {\n\ta\n}\n', 'f {\n    a', 'f {\n\ta\n\tb', 'f {\n\ta\n\tb\n}\n'],
  [
    'aligned arguments',
    'if a:\n    f() \n    g()\n',
    '    f()\n    g()',
    '    f()\n    g(1,\n      2)',
    'if a:\n    f() \n    g(1,\n      2)\n',
  ],
])('%s', async (_, before, oldString, newString, after) => {
  const desk = await Desk.open({ f: before })
  await desk.replace('f', oldString, newString)
  expect(desk.text('f')).toBe(after)
})

test.each([
  ['nesting that the file does not have', 'if a:\n    b\nc\n', 'if a:\n  b\n  c', 'x'],
  ['nesting in the other order', '  a\n    b\n', '\t\ta\n\tb', 'x'],
  ['spaces inside a line', 'a  =  1\n', 'a = 1', 'x'],
  ['another Unicode form', 'caf\u00E9\n', 'cafe\u0301', 'x'],
  ['a new line with no room to the left', 'a\nb\n', '    a\n    b', '    a\nb'],
  [
    'a new line that would sink into the block above',
    '    if a: \n        b\n',
    'if a:\n        b',
    'if a:\n        b\n    c',
  ],
  ['white space alone', 'a\n\nb\n', '   ', 'x'],
])('refuses %s', async (_, content, oldString, newString) => {
  const desk = await Desk.open({ f: content })
  expect(await desk.replace('f', oldString, newString)).toMatch(/^\[no_match\]/)
})

test('a loose match is announced, and can be switched off', async () => {
  const files = { f: 'a {\n\tb\n}\n' }
  const desk = await Desk.open(files)
  expect((await desk.replace('f', 'a {\n  b', 'a {\n  c')).split('\n')).toEqual([
    `Updated f (+1 -1) ${desk.header('f')}`,
    '1: a {',
    '2: \tc',
    '3: }',
    'Note: matched ignoring indentation; new lines use tabs.',
  ])
  const strict = await Desk.open(files, { config: { fuzzyMatch: false } })
  expect(await strict.replace('f', 'a {\n  b', 'a {\n  c')).toContain('first differs at line 2, column 1')
})

test('new lines that are re-indented are announced, whatever the match ignored', async () => {
  const desk = await Desk.open({ f: 'a { \n\tb\n}\n' })
  expect(await desk.replace('f', 'a {\n', 'a {\n    c\n')).toContain('line ends; new lines use tabs.')
})

test('a miss shows the nearest lines and their first difference', async () => {
  const desk = await Desk.open({ f: 'top\nconst limits = {\n  timeout: 45000,\n}\n' })
  expect((await desk.replace('f', 'const limits = {\n  timeout: 15000,', 'x')).split('\n')).toEqual([
    '[no_match] in f. No files were changed. old_string is not in the file. The nearest text first differs at line 3, column 12:',
    '  file:   "  timeout: 45000,"',
    '  quoted: "  timeout: 15000,"',
    '1: top',
    '2: const limits = {',
    '3:   timeout: 45000,',
    '4: }',
  ])
  expect(await desk.replace('f', 'timeout: 45001', 'x')).toContain('line 3, column 16')
})

test('an ambiguous match lists five lines at most', async () => {
  const desk = await Desk.open({ f: 'x\n'.repeat(9) })
  expect(await desk.replace('f', 'x', 'y')).toContain('at lines 1, 2, 3, 4, 5 and more.')
})

test('a file past the limit of lines is refused', async () => {
  const desk = new Desk({ readFirst: false })
  desk.put('f', '\n'.repeat(2_000_001))
  expect(await desk.replace('f', 'a', 'b')).toContain('more than 2 million lines')
})

test('refusals and results stay small', async () => {
  const wide = '汉'.repeat(5000)
  const desk = await Desk.open({ f: `${wide}\n`.repeat(50), g: 'x\n'.repeat(50_000) })
  expect(Buffer.byteLength(await desk.replace('f', `${wide}\n${wide}!`, 'x'))).toBeLessThanOrEqual(2000)
  const rows = (await desk.replace('g', 'x', 'y', { replace_all: true })).split('\n')
  expect(rows.filter((row) => /^\d+: /.test(row))).toHaveLength(40)
  expect(rows.at(-1)).toBe('Note: replaced 50000 occurrences.')
})

test.each([
  ['1: a = "b"\n2: c', 'without the line numbers'],
  ['     1\ta = "b"', 'without the line numbers'],
  ['a = \\"b\\"\\nc', 'escaped once too often'],
  ['说："你好"', 'first differs at line 3, column 4'],
])('a miss of %j names its cause', async (oldString, cause) => {
  const desk = await Desk.open({ f: 'a = "b"\r\nc\r\n他说：“你好”，再见\r\n' })
  expect(await desk.replace('f', oldString, 'x')).toContain(cause)
})
