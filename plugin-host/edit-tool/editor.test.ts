import { expect, test } from 'vitest'
import { parseConfig } from './config.ts'
import { Desk } from './editor.fixture.ts'
import { parametersOf } from './request/instructions.ts'
import { MODES } from './request/request.ts'

const texts = (desk: Desk) => Object.fromEntries(Object.keys(desk.tree).map((path) => [path, desk.text(path)]))

test.each(MODES)('pinned to %s, the tool advertises and accepts only that form', async (mode) => {
  for (const form of MODES) {
    const desk = await Desk.open({ f: 'a\n' }, { config: { mode } })
    const args = {
      replace: { file_path: 'f', old_string: 'a', new_string: 'b' },
      patch: { file_path: 'f', edits: [{ diff: '-a\n+b' }] },
      apply_patch: { input: '*** Begin Patch\n*** Update File: f\n-a\n+b\n*** End Patch' },
      hashline: { input: `${desk.header('f')}\nPUT 1:\n+b` },
    }[form]
    expect(await desk.edit(args)).toMatch(form === mode ? /^Updated/ : /^\[syntax\].*Only the/)
    if (form === mode) expect(parametersOf(mode).required).toEqual(Object.keys(args))
  }
})

test('null stands for an absent argument', async () => {
  const desk = await Desk.open({ f: 'a\n' })
  await desk.replace('f', 'a', 'b', { path: null, edits: null, input: null, replace_all: null })
  expect(desk.text('f')).toBe('b\n')
})

test.each([
  [null, 'must be an object'],
  [{ file_path: 'f' }, 'no change here'],
  [{ old_string: 'a', new_string: 'b' }, 'file_path is required'],
  [{ file_path: 'f', old_string: 1, new_string: 'b' }, 'old_string must be a string'],
  [{ file_path: 'f', old_string: 'a', new_string: 'b', replace_all: 'maybe' }, 'true or false'],
  [{ file_path: 'f', old_string: '\uD83D', new_string: 'b' }, 'surrogate'],
  [{ file_path: 'f', old_string: 'a', new_string: '\0' }, 'NUL'],
  [{ file_path: 'f', edits: [3] }, 'must be an object'],
  [{ file_path: 'f', edits: [{ op: 'append', diff: '+x' }] }, 'op must be'],
  [{ file_path: 'f', edits: [{ diff: '+x' }], new_string: 'b' }, 'go with old_string only'],
  [{ file_path: 'f', edits: [{ op: 'create' }] }, 'takes the content'],
])('refuses %j', async (args, message) => {
  expect(await (await Desk.open({ f: 'a🚀\n' })).edit(args)).toContain(message)
})

test('entries follow a rename, and create replaces only what was read', async () => {
  const desk = await Desk.open({ f: 'a\n' }, { readFirst: false })
  await desk.edit({ file_path: 'f', edits: [{ rename: 'g' }, { diff: '-a\n+b' }] })
  desk.put('unread', 'keep\n')
  const create = (path: string) => desk.edit({ file_path: path, edits: [{ op: 'create', diff: '+b\n++c\n' }] })
  expect(await create('unread')).toMatch(/^\[not_read\]/)
  expect(await create('g')).toMatch(/^Updated g \(\+1 -0\)/)
  expect(texts(desk)).toEqual({ g: 'b\n+c\n', unread: 'keep\n' })
})

test('two files can swap places, and a moved file can be replaced', async () => {
  const desk = await Desk.open({ f: 'F\n', g: 'G\n' })
  const move = (from: string, to: string) => [`*** Update File: ${from}`, `*** Move to: ${to}`]
  await desk.envelope(...move('f', 't'), ...move('g', 'f'), ...move('t', 'g'))
  expect(texts(desk)).toEqual({ f: 'G\n', g: 'F\n' })
  const report = await desk.envelope(...move('f', 'h'), '*** Add File: f', '+new', '*** Delete File: ./g')
  expect(report.match(/^[A-Z][^(]+/gm)).toEqual(['Created f ', 'Moved f to h ', 'Deleted g '])
  expect(texts(desk)).toEqual({ f: 'new\n', h: 'G\n' })
})

test('a file that was saved unchanged is not stale, and one that changed is', async () => {
  const desk = await Desk.open({ f: 'a\n' })
  desk.put('f', 'a\n')
  expect(await desk.replace('f', 'a', 'b')).toMatch(/^Updated/)
  desk.put('f', 'b\nmore\n')
  for (let tries = 0; tries < 2; tries++) {
    expect(await desk.replace('f', 'b', 'c')).toContain(`changed since it was read. It is now ${desk.header('f')}`)
  }
})

test('if undoing fails too, the refusal lists the state of each file', async () => {
  const desk = await Desk.open({ f: 'a\n', g: 'a\n' })
  desk.onStep = ({ place }, undoing) => {
    if (undoing || place.path === 'g') throw new Error('disk full')
  }
  const report = await desk.envelope('*** Update File: f', '-a', '+b', '*** Delete File: g')
  expect(report).toContain('f: still updated (disk full)\ng: unchanged')
  expect(report).not.toContain('No files were changed')
})

test('the diffs hold the changed lines, whatever the operation', async () => {
  const desk = await Desk.open({ f: 'a\r\nb\r\nc\r\n', g: 'gone\n' })
  const rows = ['*** Update File: f', '*** Move to: h', '-a', '+A', ' b', '+', '*** Delete File: g', '*** End Patch']
  expect((await desk.call({ input: rows.join('\n') })).diffs).toEqual([
    { path: 'f → h', oldText: 'a', newText: 'A' },
    { path: 'f → h', oldText: null, newText: '\n' },
    { path: 'g', oldText: 'gone', newText: '' },
  ])
})

test('commands and extensions are read in each spelling', () => {
  const { lspCommand, lspServers } = parseConfig({
    lspCommand: '"/my tools/server" --stdio',
    lspServers: { PY: ['pyright-langserver', '--stdio'], '.js': false },
  })
  expect(lspCommand.command).toEqual(['/my tools/server', '--stdio'])
  expect(Object.fromEntries(lspServers)).toEqual({
    '.py': { command: ['pyright-langserver', '--stdio'] },
    '.js': false,
  })
})

test.each([
  [{ fuzzy: true }, 'fuzzy is not a setting'],
  [{ formatOnWrite: 'yes' }, 'formatOnWrite must be true or false'],
  [{ lspTimeoutMs: 0 }, 'lspTimeoutMs'],
  [{ lspServers: { '.py': {} } }, 'lspServers .py command needs a command'],
  [{ lspCommand: { command: 'x', flags: [] } }, 'lspCommand flags is not a setting'],
  [[], 'config must be a map'],
])('names the fault in the configuration %j', (config, message) => {
  expect(() => parseConfig(config)).toThrow(message)
})

test.each([
  ['replace', (desk) => desk.replace('f', '\uFEFFa\r\nb', '\uFEFFA\r\nb')],
  ['replace, in the new text only', (desk) => desk.replace('f', 'a', '\uFEFFA')],
  ['git diff', (desk) => desk.patch('f', '@@ -1,2 +1,2 @@', '-\uFEFFa\r', '+\uFEFFA\r', ' b\r')],
  ['envelope', (desk) => desk.envelope('*** Update File: f', '-\uFEFFa', '+A')],
])('a BOM that is quoted with the first line matches, and is written once: %s', async (_name, edit) => {
  const desk = await Desk.open({ f: '\uFEFFa\r\nb\r\n' })
  expect(await edit(desk)).toMatch(/^Updated/)
  expect(desk.text('f')).toBe('\uFEFFA\r\nb\r\n')
})

test.each([
  ['old Mac line ends', 'def a():\r  return 1\r', 'def a():\n  return 1', 'lone CR'],
  ['accents as macOS stores them', 'name = "cafe\u0301"\n', 'name = "caf\u00e9"', 'separate character'],
])('a miss that comes of %s says so', async (_name, content, quoted, cause) => {
  const desk = await Desk.open({ f: content })
  expect(await desk.replace('f', quoted, 'x')).toContain(cause)
  expect(await desk.replace('f', quoted.replace(/[a-z] /, 'Z '), 'x')).not.toContain(cause)
})
