import { createTwoFilesPatch } from 'diff'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Desk } from '../editor.fixture.ts'
import { parseRequest, pathsOf } from './request.ts'

const BEFORE = 'one\ntwo\nthree\n'
const ENVELOPE = '*** Begin Patch\n*** Update File: f\n-two\n+2\n*** End Patch'
const HUNK = '@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n'
const GIT = `diff --git a/f b/f\nindex 1..2 100644\n--- a/f\n+++ b/f\n${HUNK}`
const BLOCK = '<<<<<<< SEARCH\ntwo\n=======\n2\n>>>>>>> REPLACE\n'
const PAIR = { old_string: 'two', new_string: '2' }
const EMPTY = { file_path: '', old_string: '', new_string: '', replace_all: false, edits: [], input: '' }
const fence = (text: string, name = '') => `\`\`\`${name}\n${text}\n\`\`\``

const PATCHES = [ENVELOPE, GIT, `--- f.orig\t2026-01-01\n+++ f\t2026-01-02\n${HUNK}`, `f\n${BLOCK}`]
const WRAPPINGS: ((patch: string) => string)[] = [
  (patch) => patch,
  (patch) => fence(patch, 'diff'),
  (patch) => `Here is the change.\n\n${fence(patch)}\nThat is all.`,
  (patch) => `apply_patch <<'EOF'\n${patch}\nEOF`,
  (patch) => `<patch>\n${patch}\n</patch>`,
  (patch) => patch.replaceAll('\n', '\r\n'),
  (patch) => JSON.stringify(patch),
  (patch) => JSON.stringify(patch).slice(1, -1),
  (patch) => JSON.stringify({ input: patch }),
]

test.each([
  ...PATCHES.flatMap((patch) => WRAPPINGS.map((wrap) => ({ ...EMPTY, input: wrap(patch) }))),
  ...[...PATCHES, HUNK, BLOCK, fence(HUNK)].flatMap((diff) => [
    { file_path: 'f', input: diff },
    { file_path: 'f', edits: [{ op: '', diff, rename: '', old_string: '', new_string: '' }] },
  ]),
  { ...EMPTY, file_path: 'f', ...PAIR },
  {
    path: '',
    file_path: 'f',
    ...PAIR,
    edits: [{ op: 'update', diff: '', rename: '' }],
    input: ' ',
    replace_all: 'false',
  },
  { file_path: 'f', ...PAIR, edits: '[]', input: '{}' },
  { filePath: 'f', oldString: 'two', newString: '2' },
  { arguments: { file_path: 'f', old_str: 'two', new_str: '2' } },
  JSON.stringify({ file_path: 'f', ...PAIR }),
  { ...EMPTY, file_path: 'f', edits: [PAIR] },
  { file_path: 'f', edits: PAIR },
  { file_path: 'f', edits: JSON.stringify([{ oldText: 'two', newText: '2' }]) },
  { file_path: 'f', edits: ['-two\n+2'] },
  { file_path: 'f', input: JSON.stringify([{ search: 'two', replace: '2' }]) },
  {
    edits: [
      { file_path: 'f', old_string: 'two', new_string: 'x' },
      { file_path: 'f', old_string: 'x', new_string: '2' },
    ],
  },
  { patch: ENVELOPE },
  { input: ENVELOPE.replace('-two', '@@ one @@\n-two') },
  { file_path: 'f', edits: [{ op: 'create', diff: '', old_string: '', new_string: 'one\n2\nthree\n' }] },
  { input: `I will now edit it.\n${ENVELOPE}\nDone.` },
  { input: `Here it is.\n\n${GIT}\nThat turns two into 2.\n` },
  { input: `*** Begin Patch\n${GIT}*** End Patch` },
  { input: `*** Begin Patch\n*** Update File: f\n${BLOCK}*** End Patch` },
  { input: `${ENVELOPE.replace('+2', '+x')}\n${ENVELOPE.replace('-two', '-x')}` },
  { input: `**f**\n${fence(BLOCK, 'text')}` },
  { file_path: 'f', input: '------- SEARCH\ntwo\n=======\n2\n+++++++ REPLACE' },
  { file_path: 'f', input: BLOCK.replace('two', ':start_line:2\n-------\ntwo') },
  { file_path: 'f', input: GIT.replaceAll('/f', '/src/f') },
])('takes %j', async (args) => {
  const desk = await Desk.open({ f: BEFORE })
  expect(await desk.edit(args)).toMatch(/^Updated f /)
  expect(desk.text('f')).toBe('one\n2\nthree\n')
  expect(pathsOf(parseRequest(args, 'auto'))).toEqual(['f'])
})

test('a hashline section is taken in a fence, and without its brackets', async () => {
  const desk = await Desk.open({ f: BEFORE })
  await desk.hashline(fence(`${desk.header('f')}\nPUT 1:\n+1`))
  await desk.hashline(desk.header('f').slice(1, -1), 'PUT 2:', '+2')
  expect(desk.text('f')).toBe('1\n2\nthree\n')
})

test('a git diff creates, deletes and renames, whatever the names', async () => {
  const desk = await Desk.open({ gone: 'x\n', 'a b': 'x\n', é: 'x\n' })
  const input = [
    'diff --git a/new b/new\nnew file mode 100644\n--- /dev/null\n+++ b/new\n@@ -0,0 +1,2 @@\n+a\n+b\n\\ No newline at end of file',
    'diff --git a/empty b/empty\nnew file mode 100644\nindex 0000000..e69de29',
    'diff --git a/gone b/gone\ndeleted file mode 100644\n--- a/gone\n+++ /dev/null\n@@ -1 +0,0 @@\n-x',
    'diff --git a/a b b/c d\nsimilarity index 100%\nrename from a b\nrename to c d',
    'diff --git "a/\\303\\251" "b/\\303\\251"\n--- "a/\\303\\251"\n+++ "b/\\303\\251"\n@@ -1 +1 @@\n-x\n+y',
  ].join('\n')
  await desk.edit({ input })
  const texts = Object.fromEntries(Object.keys(desk.tree).map((path) => [path, desk.text(path)]))
  expect(texts).toEqual({ new: 'a\nb', empty: '', 'c d': 'x\n', é: 'y\n' })
})

test.each([
  [{ input: ENVELOPE.replace('\n*** End Patch', '') }, 'cut off'],
  [{ input: `\`\`\`diff\n${GIT}` }, 'fence is not closed'],
  [{ input: `f\n${BLOCK.replace('>>>>>>> REPLACE', '')}` }, 'not closed by'],
  [{ input: `f\n${BLOCK.replace('2', '=======')}` }, 'exactly one "======="'],
  [{ input: `f\n${BLOCK.replace('two', 'tw')}` }, '[no_match]'],
  [{ input: `${GIT}\nfour\n+five` }, 'is not a row'],
  [{ input: BLOCK }, 'file_path is required'],
  [{ input: HUNK }, 'file_path is required'],
  [{ file_path: 'g', input: GIT }, 'but the patch names "f"'],
  [{ input: GIT.replace('index', 'old mode 100644\nnew mode 100755\nindex') }, 'Use the shell'],
  [{ input: 'f:0123\nPUT 1:\n+x' }, 'need [path#TAG]'],
  [{ input: 'Change two to 2' }, 'begins no patch'],
  [{ input: `${ENVELOPE}\n+more` }, '[syntax]'],
  [{ file_path: 'f', content: 'x' }, 'use write'],
  [{ file_path: 'f', ...PAIR, input: ENVELOPE }, 'only one of'],
  [{ file_path: 'f', edits: [{ diff: '-two', new_string: '2' }] }, 'Give either'],
  [EMPTY, 'no change here'],
])('refuses %j, and names the cause', async (args, cause) => {
  const desk = await Desk.open({ f: BEFORE, g: BEFORE })
  expect(await desk.edit(args)).toContain(cause)
  expect([desk.text('f'), desk.text('g')]).toEqual([BEFORE, BEFORE])
})

test('a diff of several files applies exactly however it is wrapped, even if its lines look like syntax', () => {
  const line = fc.constantFrom(
    'a',
    'b',
    '',
    ' ',
    '-- x',
    '++ y',
    '```',
    '@@',
    '*** End Patch',
    '<<<<<<< SEARCH',
    'EOF',
    'a\\nb',
    '"',
    'diff --git a/f b/f',
  )
  const text = fc.array(line, { minLength: 1, maxLength: 8 }).map((lines) => `${lines.join('\n')}\n`)
  const change = fc.tuple(text, text).filter(([before, after]) => before !== after)
  return fc.assert(
    fc.asyncProperty(change, change, fc.nat(3), fc.constantFrom(...WRAPPINGS), async (f, g, context, wrap) => {
      const diffs = Object.entries({ f, g }).map(([name, [before, after]]) =>
        createTwoFilesPatch(`a/${name}`, `b/${name}`, before, after, '', '', { context }).replace(/^=+\n/, ''),
      )
      const desk = await Desk.open({ f: f[0], g: g[0] })
      const report = await desk.edit({ input: wrap(diffs.join('')) })
      expect([desk.text('f'), desk.text('g')], report).toEqual([f[1], g[1]])
    }),
    { seed: 6, numRuns: 1500 },
  )
})
