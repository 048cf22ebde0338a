import { expect, test } from 'vitest'
import { editCallOf } from './edit-call.ts'

test.each([
  [{ file_path: 'a', old_string: 'x\ny\n', new_string: 'z', edits: [], input: '' }, ['a'], '@@\n-x\n-y\n+z'],
  [{ path: 'a', edits: '[{"oldText":"x","newText":""},{"diff":"-y","rename":"b"}]' }, ['a', 'b'], '@@\n-x\n-y'],
  [
    { input: '```\n*** Begin Patch\n*** Update File: a b\n-x\n*** Add File: c\n+y\n*** End Patch\n```' },
    ['a b', 'c'],
    '*** Update File: a b\n-x\n*** Add File: c\n+y',
  ],
  [{ input: '--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n+x' }, ['a'], '--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n+x'],
  [{ input: 'a\n<<<<<<< SEARCH\nx\n=======\ny\n>>>>>>> REPLACE\n' }, ['a'], 'a\n@@\n-x\n+y'],
  [{ input: '[a#1.ts#0123ABCD]\nPUT 1:\n+x' }, ['a#1.ts'], '[a#1.ts#0123ABCD]\nPUT 1:\n+x'],
])('%j', (args, files, diff) => {
  expect(editCallOf('edit', JSON.stringify(args))).toEqual({ files, diff })
})

test('other tools and broken arguments are left as they are', () => {
  expect(editCallOf('read', { file_path: 'a' })).toBeUndefined()
  for (const args of ['{"input":"*** Add File: a', 'null', '{}', 3]) expect(editCallOf('edit', args)).toBeUndefined()
})
