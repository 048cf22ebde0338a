import { expect, test } from 'vitest'
import { Desk } from '../editor.fixture.ts'

const CLASSES = 'class A:\n  def run():\n    go()\nclass B:\n  def run():\n    go()\n'

test.each([
  ['stacked anchors, first class', CLASSES, '@@ class A\n@@ def run\n-    go()\n+    x()', CLASSES.replace('go', 'x')],
  [
    'stacked anchors, last class',
    CLASSES,
    '@@ class B:\n@@ def run\n-    go()\n+    x()',
    CLASSES.replace(/go\(\)\n$/, 'x()\n'),
  ],
  ['a whole-line anchor beats a partial one', 'ab\nx\na\nx\n', '@@ a\n-x\n+y', 'ab\nx\na\ny\n'],
  ['anchors that lead to one place', 'a1\na2\nx\n', '@@ a\n-x\n+y', 'a1\na2\ny\n'],
  ['a repeated anchor', 'x\nf:\n x\n x\n', '@@ f:\n- x\n+ y\n@@ f:\n- x\n+ z', 'x\nf:\n y\n z\n'],
  ['order settles a twin', 'x\nmid\nx\n', '@@\n-mid\n+MID\n@@\n-x\n+y', 'x\nMID\ny\n'],
  [
    'a loose match in the block beats an exact one below',
    'a:\n  x \nb:\n  x\n',
    '@@ a:\n-  x\n+  y',
    'a:\n  y \nb:\n  x\n',
  ],
  ['rows after an anchor', 'a\nb\n', '@@ a\n+x', 'a\nx\nb\n'],
  ['rows at the top', 'a\n', '@@ -0,0 +1 @@\n+x', 'x\na\n'],
  ['an append before another hunk', 'a\nb\n', '@@\n+z\n@@\n-a\n+x', 'x\nb\nz\n'],
  ['an append without a final newline', 'a\r\nb', '@@\n+c', 'a\r\nb\r\nc'],
  ['the last line goes, and no newline comes', 'a\nb', ' a\n-b', 'a'],
  ['every line goes', '\uFEFFa\n', '-a', '\uFEFF'],
  ['a blank line that is removed and added again', 'a\n  \nb\n', '-a\n-\n-b\n+x\n+\n+y', 'x\n  \ny\n'],
  ['twins that are removed and added again', 'x \nx\t\nb\n', '-x\n-x\n-b\n+x\n+x\n+c', 'x \nx\t\nc\n'],
  ['an empty file', '', '+a', 'a\n'],
  ['a git diff of a CRLF file', 'a\r\nb\r\n', '@@ -1,2 +1,2 @@\n a\r\n-b\r\n+c\r\n', 'a\r\nc\r\n'],
  ['a first row that looks like a file header', '-- a\nb\n', '--- a\n+++ c', '++ c\nb\n'],
])('%s', async (_, before, diff, after) => {
  const desk = await Desk.open({ f: before })
  expect(await desk.patch('f', diff)).toMatch(/^Updated/)
  expect(desk.text('f')).toBe(after)
})

test.each([
  ['an anchor that leads to two places', CLASSES, '@@ def run():\n-    go()\n+    x()', '[ambiguous] in f, hunk 1'],
  ['a number that names neither twin', 'x\na\nx\n', '@@ -2 +2 @@\n-x\n+y', 'lines 1, 3'],
  ['hunks out of order', 'a\nb\n', '@@\n-b\n+y\n@@\n-a\n+x', '[no_match] in f, hunk 2'],
  ['hunks that overlap', 'a\nb\nc\n', '@@\n-a\n+x\n b\n@@\n b\n-c\n+z', 'without overlap'],
  ['an insertion past the end', 'a\n', '@@ -5,0 +6 @@\n+x', '[out_of_range]'],
  ['a row without a prefix', 'a\nb\n', '@@\n-a\n+x\nb', '[syntax]'],
  ['a header without rows', 'a\n', '@@\n-a\n+x\n@@', '[syntax] in f, hunk 2'],
  ['a second file in one diff', 'a\n', '@@\n-a\n+x\ndiff --git a/g b/g', '[syntax]'],
  ['text that is not at the end', 'a\nb\n', '-a\n+x\n*** End of File', 'at the end of the file'],
])('refuses %s', async (_, content, diff, message) => {
  const desk = await Desk.open({ f: content })
  expect(await desk.patch('f', diff)).toContain(message)
  expect(desk.text('f')).toBe(content)
})

test('a hunk that is found away from its number says so', async () => {
  const desk = await Desk.open({ f: 'a\nb\n' })
  expect(await desk.patch('f', '@@ -9 +9 @@', '-b', '+c')).toContain('Note: hunk 1 was found at line 2, not 9.')
})

test('a heredoc and padded markers are taken off', async () => {
  const desk = await Desk.open({ f: 'a\n' })
  await desk.edit({ input: "\n<<'EOF'\n *** Begin Patch \n  *** Update File: f \n-a\n+b\n\n *** End Patch\nEOF\n" })
  expect(desk.text('f')).toBe('b\n')
})

test('empty lines outside a hunk do not start one', async () => {
  const desk = await Desk.open({ f: 'a\n' })
  const update = ['*** Update File: f', '', '*** Move to: g', '-a', '+b', '*** End of File']
  await desk.envelope(...update, '', ' *** Add File: h', '+c')
  expect([desk.text('f'), desk.text('g'), desk.text('h')]).toEqual([undefined, 'b\n', 'c\n'])
})

test('a context row that looks like a marker does not end the hunk', async () => {
  const desk = await Desk.open({ f: '*** End of File\n*** Delete File: g\na\n', g: 'kept\n' })
  await desk.envelope('*** Update File: f', '@@', ' *** End of File', ' *** Delete File: g', '-a')
  expect([desk.text('f'), desk.text('g')]).toEqual(['*** End of File\n*** Delete File: g\n', 'kept\n'])
})

test.each([
  ['+a\n+b\n\n', 'a\nb\n'],
  ['+a\n+\n', 'a\n\n'],
  ['++a', '+a'],
  ['+a\nb\n\n', '+a\nb\n\n'],
  ['\n\n', '\n\n'],
  ['', ''],
])('creates a file from %j', async (diff, content) => {
  const desk = await Desk.open({})
  await desk.edit({ file_path: 'f', edits: [{ op: 'create', diff }] })
  expect(desk.text('f')).toBe(content)
})
