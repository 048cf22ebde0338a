// What models really send, and what they hear back, through one DSH with real servers and a real formatter.
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { check } from 'prettier'
import type { Dsh } from '../support/rig/dsh.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { ROOT } from '../support/rig/paths.ts'
import { lastResultOf, show, unfold } from './chat.ts'
import { EDIT_ROW, envelope, openSession, putFiles } from './driver.ts'
import { startDsh } from './shared-dsh.ts'

const PROGRAMS = join(ROOT, 'node_modules/.bin')
const config = {
  lspTimeoutMs: 60_000,
  formatOnWrite: true,
  lspServers: { '.jsonc': [join(PROGRAMS, 'vscode-json-languageserver'), '--stdio'] },
}
let dsh: Dsh
let close: () => Promise<void>

test.beforeAll(async () => {
  ;({ dsh, close } = await startDsh([{ id: EDIT_ROW, config }], { PATH: PROGRAMS + delimiter + process.env.PATH }))
})
test.afterAll(() => close())

async function openRead(files: Record<string, string>) {
  const session = await openSession(dsh, files)
  for (const path of Object.keys(files)) await session.read(path)
  return session
}

test('a hunk stays in the block of its anchor, and a loose match keeps the quotes of the file', async () => {
  const session = await openRead({ 'a.py': 'def f():\n    s = "say “hi” now"\n\ndef g():\n    return 1\n' })
  const stray = await session.edit(envelope('*** Update File: a.py', '@@ def f():', '-    return 1', '+    return 2'))
  expect(stray.text).toMatch(/\[no_match\].*not in the block that "@@" names, lines 1-2\. They are at line 5/)
  await session.edit({ file_path: 'a.py', old_string: 's = "say "hi" now"', new_string: 's = "say "hi" later"' })
  expect(session.text('a.py')).toBe('def f():\n    s = "say “hi” later"\n\ndef g():\n    return 1\n')
})

test("a model's calls are applied with empty fields, needless permissions and in other notations", async () => {
  const pair = (n: number) => ({ old_string: `v${n}`, new_string: `v${n + 1}` })
  const file = { file_path: 'steps.txt' }
  const calls = [
    { ...file, ...pair(0), edits: [], input: '' },
    { ...file, ...pair(1), sandbox_permissions: 'workspace-write', justification: 'To edit.' },
    { ...file, ...pair(2), sandbox_permissions: 'workspace-write', justification: '' },
    { ...file, ...pair(3), sandbox_permissions: 'danger-full-access', justification: ' ' },
    { ...file, ...pair(4), sandbox_permissions: '', justification: '' },
    { input: `\`\`\`\n${envelope('*** Update File: steps.txt', '-v5', '+v6').input}\n\`\`\`` },
    { input: 'diff --git a/steps.txt b/steps.txt\n--- a/steps.txt\n+++ b/steps.txt\n@@ -1 +1 @@\n-v6\n+v7\n' },
    { input: 'steps.txt\n<<<<<<< SEARCH\nv7\n=======\nv8\n>>>>>>> REPLACE' },
    { ...file, edits: [pair(8), pair(9)] },
    { ...file, edits: JSON.stringify([pair(10)]) },
  ]
  const session = await openRead({ 'steps.txt': 'v0\n' })
  await dsh.prompt(session.id, 'Count', { tools: calls.map((args) => ['edit', args]) })
  expect(session.text('steps.txt')).toBe('v11\n')
  expect((await dsh.events(session.id)).filter(({ type }) => type === 'approval/asked')).toEqual([])
})

test('Pyright is found on PATH, and a renamed function breaks its importer', async () => {
  const session = await openRead({ 'price.py': 'def total():\n    return 1\n' })
  putFiles(session.folder, [['cart.py', 'from price import total\n']])
  const { text } = await session.edit({ file_path: 'price.py', old_string: 'total', new_string: 'sum_up' })
  expect(text).toMatch(/Diagnostics in cart\.py: 1 new error\n1:19 error .*"total" is unknown import symbol/)
})

test('a configured server is used, and says that importers were not checked', async () => {
  const session = await openRead({ 'a.jsonc': '{ "a": 1 }\n' })
  const { text } = await session.edit({ file_path: 'a.jsonc', old_string: '1', new_string: '1, "a": 2' })
  expect(text).toContain('Duplicate object key')
  expect(text).toContain('Diagnostics in importing files: not checked')
})

test('the packed plugin finds syntax errors with nothing installed, and write gets diagnostics too', async () => {
  const session = await openSession(dsh)
  const write = async (path: string, content: string) => (await session.run('write', { file_path: path, content })).text
  for (const [path, content] of Object.entries({
    'a.json': '{ "a": }',
    'a.yml': 'a: b: c',
    'A.java': 'class A { int a }',
    'a.sh': 'if a; then\n',
    'a.vue': '<template><p></template>',
    run: '#!/usr/bin/python3\ndef f():\nreturn\n',
  })) {
    expect(await write(path, content)).toMatch(/Diagnostics: 1 new error.*\n\d+:\d+ error syntax: /)
  }
  expect(await write('a.ts', "export const n: number = 'x'\n")).toMatch(/Created file[^]*1:14 error TS2322/)
  expect(await write('a.ts', "export const n: number = 'x'\nexport {}\n")).toContain('no new problems (1 older one')
})

test("the project's Prettier runs after the user's yes, which is asked for once", async ({ page }, testInfo) => {
  putFiles(dsh.workspace, [['.prettierrc', '{ "semi": false, "singleQuote": true }']])
  mkdirSync(join(dsh.workspace, 'node_modules/.bin'), { recursive: true })
  symlinkSync(join(PROGRAMS, 'prettier'), join(dsh.workspace, 'node_modules/.bin/prettier'))
  const text = () => readFileSync(join(dsh.workspace, 'f.ts'), 'utf8')
  const id = await dsh.createSession()
  await dsh.prompt(id, 'Formatting')
  await show(page, dsh, 'Formatting')

  const write = { file_path: 'f.ts', content: 'export const a: number = "a";' }
  const turn = dsh.prompt(id, 'Write', { tools: [['write', write]] })
  await expect(page.getByText('Let Message Forge run prettier')).toBeVisible()
  await page.screenshot({ path: testInfo.outputPath('question.png') })
  expect(existsSync(join(dsh.home, 'message-forge/trust'))).toBe(false)
  await page.getByRole('button', { name: 'Allow once', exact: true }).click()
  await turn
  expect(text()).toBe("export const a: number = 'a'\n")
  expect(lastResultOf(dsh)).toContain('Note: the changed lines were formatted.')
  await expect(page.locator('.forge-problems')).toHaveCount(1)
  await unfold(page)
  await expect(page.locator('.forge-problems')).toContainText('f.ts:1 TS2322')

  const other = await dsh.createSession()
  const edit = { file_path: 'f.ts', old_string: "'a'", new_string: '[ "a",\n"b" ].length;' }
  await dsh.prompt(other, 'Edit', { tools: [['read', { file_path: 'f.ts' }]] }, { tools: [['edit', edit]] })
  expect(text()).toContain("['a', 'b']")
  expect(await check(text(), { parser: 'typescript', semi: false, singleQuote: true })).toBe(true)
})
