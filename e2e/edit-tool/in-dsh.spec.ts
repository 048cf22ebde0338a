// One DSH serves all of these, each in a session of its own.
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { devNull } from 'node:os'
import { join, relative } from 'node:path'
import type { Dsh } from '../support/rig/dsh.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { scripted, textOf } from '../support/rig/model-script.ts'
import { lastResultOf, reads, show, unfold } from './chat.ts'
import { configure, EDIT_ROW, envelope, openSession, putFiles, readTree, statusOf, tagIn } from './driver.ts'
import { startDsh } from './shared-dsh.ts'

// The time limit is not under test, and a busy machine must not reach it.
const PATIENT = {
  id: EDIT_ROW,
  config: {
    lspTimeoutMs: 60_000,
    lspServers: { '.hangs': [process.execPath, join(import.meta.dirname, 'faulty-server.js'), 'hangs', devNull] },
  },
}
let dsh: Dsh
let close: () => Promise<void>

test.beforeAll(async () => ({ dsh, close } = await startDsh([PATIENT])))
test.afterAll(() => close())

const lastResult = () => lastResultOf(dsh)

test('a new type error reaches the model, also from a file that imports the edited one', async () => {
  const session = await openSession(dsh, {
    'tsconfig.json': '{ "compilerOptions": { "strict": true } }',
    'price.ts': 'export const old: string = 1\nexport function price(): number {\n  return 3\n}\n',
    'cart.ts': "import { price } from './price'\nexport const total: number = price()\n",
  })
  const edit = { file_path: 'price.ts', old_string: '(): number', new_string: '(): string' }
  await dsh.prompt(session.id, 'Change the type', reads('price.ts'), { tools: [['edit', edit]] })

  expect(
    lastResult()
      .replace(/#\w{8}/, '#TAG')
      .split('\n'),
  ).toEqual([
    'Updated price.ts (+1 -1) [price.ts#TAG]',
    '1: export const old: string = 1',
    '2: export function price(): string {',
    '3:   return 3',
    'Diagnostics: 1 new error (1 older one not shown)',
    "3:3 error TS2322 Type 'number' is not assignable to type 'string'.",
    '',
    'Diagnostics in cart.ts: 1 new error',
    "2:14 error TS2322 Type 'string' is not assignable to type 'number'.",
  ])
  const { messages, tools } = dsh.model.lastChat()
  expect(textOf(messages[0])).toContain('any problems the change introduced')
  expect(textOf(messages[0])).not.toContain('It replaces literal old_string')
  expect(tools.find((tool) => tool.function.name === 'edit').function.parameters).toMatchObject({
    properties: { old_string: {}, edits: {}, input: {}, sandbox_permissions: {}, justification: {} },
  })
})

test('Stop during a check ends the wait, and the model learns that the edit was made', async () => {
  const session = await openSession(dsh)
  await dsh.send(session.id, 'Add', { tools: [['edit', envelope('*** Add File: a.hangs', '+x')]] })
  await expect.poll(() => existsSync(join(session.folder, 'a.hangs'))).toBe(true)
  await dsh.call('session.cancel', { sessionId: session.id })
  await dsh.waitForIdle(session.id)
  await dsh.prompt(session.id, 'And now?')
  expect(lastResult()).toContain('stopped after this edit was applied.\nCreated a.hangs')
})

test('every operation needs a current read', async () => {
  const session = await openSession(dsh, { 'a.txt': 'a\n' })
  const calls = [
    { file_path: 'a.txt', old_string: 'a', new_string: 'b' },
    { file_path: 'a.txt', edits: [{ op: 'create', diff: 'b' }] },
    envelope('*** Delete File: a.txt'),
    envelope('*** Update File: a.txt', '*** Move to: b.txt'),
  ]
  for (const args of calls)
    expect(await session.edit(args)).toMatchObject({ text: expect.stringContaining('[not_read]') })
  await session.read('a.txt')
  putFiles(session.folder, [['a.txt', 'a\nnew work\n']])
  for (const args of calls) expect((await session.edit(args)).text).toContain('[stale]')
  expect(readTree(session.folder)).toEqual({ 'a.txt': Buffer.from('a\nnew work\n') })
})

test('edits, moves and stock write follow one another without a read in between, and keep the mode', async () => {
  const session = await openSession(dsh, { 'run.sh': 'one\n' })
  chmodSync(join(session.folder, 'run.sh'), 0o755)
  const tag = tagIn((await session.read('run.sh')).text)
  const moved = await session.edit({ input: `[run.sh#${tag}]\nPUT 1:\n+two\nMV bin/go.sh` })
  await session.edit({ input: `[bin/go.sh#${tagIn(moved.text)}]\nPUT 1:\n+three` })
  await session.edit({ file_path: 'bin/go.sh', old_string: 'three', new_string: 'four' })
  expect(readTree(session.folder)).toEqual({ 'bin/go.sh': Buffer.from('four\n') })
  expect(statSync(join(session.folder, 'bin/go.sh')).mode & 0o777).toBe(0o755)
  for (const path of ['bin/go.sh', 'run.sh']) {
    expect(await session.run('write', { file_path: path, content: 'five\n' })).toMatchObject({ isError: false })
  }
})

test('a write that fails undoes the earlier ones, and the retry needs no read', async () => {
  const session = await openSession(dsh, { 'a.txt': 'a\n', 'b.txt': 'b\n' })
  for (const path of ['a.txt', 'b.txt']) await session.read(path)
  const good = ['*** Update File: a.txt', '-a', '+A', '*** Delete File: b.txt', '*** Add File: deep/er/x', '+x']
  const failed = await session.edit(envelope(...good, '*** Add File: deep/er/x/y', '+y'))
  expect(failed.text).toContain('No files were changed.')
  expect(readdirSync(session.folder)).toEqual(['a.txt', 'b.txt'])
  expect(session.text('a.txt')).toBe('a\n')
  expect(await session.edit(envelope(...good))).toMatchObject({ isError: false })
})

test('calls on one file run one after another', async () => {
  const words = ['ant', 'bee', 'cat', 'dog', 'eel']
  const session = await openSession(dsh, { 'a.txt': words.join('\n') })
  await session.read('a.txt')
  await Promise.all(
    words.map((word) => session.edit({ file_path: 'a.txt', old_string: word, new_string: word.toUpperCase() })),
  )
  expect(session.text('a.txt')).toBe(words.join('\n').toUpperCase())
})

test('only lines that read showed in full can be replaced by number', async () => {
  const session = await openSession(dsh, { 'a.txt': `one\n${'x'.repeat(2001)}\nthree\nfour\n` })
  const tag = tagIn((await session.read('a.txt', { limit: 3 })).text)
  const cut = (line: number) => session.edit({ input: `[a.txt#${tag}]\nCUT ${line}` })
  for (const line of [2, 4]) expect((await cut(line)).text).toContain(`[not_read] in a.txt, CUT ${line}`)
  expect(await cut(3)).toMatchObject({ isError: false })
})

test.describe('the sandbox', () => {
  let outside: string
  // DSH lets a session write in /tmp, so that is no place for a folder that is off limits.
  test.beforeEach(() => putFiles((outside = mkdtempSync('/var/tmp/forge-outside-')), [['far.txt', 'far\n']]))
  test.afterEach(() => rmSync(outside, { recursive: true }))

  test('holds for every operation, through links and ".." too', async () => {
    const session = await openSession(dsh, { 'near.txt': 'near\n' })
    symlinkSync(outside, join(session.folder, 'door'))
    symlinkSync(join(outside, 'far.txt'), join(session.folder, 'link.txt'))
    await session.read('near.txt')
    for (const folder of [outside, 'door', relative(session.folder, outside)]) {
      const tag = tagIn((await session.read(`${folder}/far.txt`)).text)
      for (const args of [
        { file_path: `${folder}/far.txt`, old_string: 'far', new_string: 'x' },
        { file_path: 'link.txt', old_string: 'far', new_string: 'x' },
        { input: `[${folder}/far.txt#${tag}]\nREM` },
        envelope('*** Delete File: link.txt'),
        envelope(`*** Update File: ${folder}/far.txt`, '*** Move to: here.txt'),
        envelope('*** Update File: near.txt', `*** Move to: ${folder}/there.txt`),
        envelope('*** Update File: near.txt', '-near', '+x', `*** Add File: ${folder}/new/new.txt`, '+x'),
      ]) {
        expect(await session.edit(args), JSON.stringify(args)).toMatchObject({
          code: 'FS_SANDBOX_DENIED',
          text: expect.stringMatching(/\[denied\].*\[sandbox: file access denied under workspace-write mode\]/),
        })
      }
    }
    expect(readdirSync(outside)).toEqual(['far.txt'])
    expect(readdirSync(session.folder)).toEqual(['door', 'link.txt', 'near.txt'])
    expect([session.text('link.txt'), session.text('near.txt')]).toEqual(['far\n', 'near\n'])
  })

  test('a link is edited through, and never deleted in place of its file', async () => {
    const session = await openSession(dsh, { 'real.txt': 'a\n' })
    symlinkSync('real.txt', join(session.folder, 'link.txt'))
    mkdirSync(join(session.folder, 'folder'))
    await session.read('link.txt')
    await session.edit(envelope('*** Update File: link.txt', '-a', '+b', '*** Update File: real.txt', '-b', '+c'))
    for (const rows of [
      ['*** Delete File: link.txt'],
      ['*** Delete File: folder'],
      ['*** Update File: real.txt', '-c', '+d', '*** Delete File: link.txt'],
    ]) {
      expect((await session.edit(envelope(...rows))).text).toContain('[not_text]')
    }
    expect([session.text('link.txt'), session.text('real.txt')]).toEqual(['c\n', 'c\n'])
  })

  test('a read-only session changes nothing', async () => {
    const session = await openSession(dsh, { 'a.txt': 'a\n' })
    await dsh.command(session.id, '/permission read-only')
    await session.read('a.txt')
    for (const rows of [['*** Update File: a.txt', '-a', '+b'], ['*** Delete File: a.txt'], ['*** Add File: b.txt']]) {
      expect((await session.edit(envelope(...rows))).text).toContain('denied under read-only mode')
    }
    expect(readTree(session.folder)).toEqual({ 'a.txt': Buffer.from('a\n') })
  })

  test('the user is asked once per call, and the answer holds for all of it', async ({ page }) => {
    const id = await dsh.createSession()
    const far = join(outside, 'far.txt')
    await dsh.prompt(id, 'Approvals', reads(far))
    await show(page, dsh, 'Approvals')
    async function ask(args: object, answer: string) {
      const wider = { ...args, sandbox_permissions: 'danger-full-access', justification: 'The file is elsewhere.' }
      const turn = dsh.prompt(id, 'Go on', { tools: [['edit', wider]] })
      await page.getByRole('button', { name: answer, exact: true }).click()
      await turn
      return lastResult()
    }
    const single = { file_path: far, old_string: 'far', new_string: 'further' }
    const several = envelope(`*** Delete File: ${far}`, `*** Add File: ${outside}/1`, `*** Add File: ${outside}/2`)
    for (const args of [single, several]) expect(await ask(args, 'Reject')).toMatch(/\[denied\].*rejected/)
    expect(readTree(outside)).toEqual({ 'far.txt': Buffer.from('far\n') })
    expect(await ask(single, 'Allow once')).toContain('1: further')
    expect(await ask(several, 'Allow once')).toContain('Deleted')
    expect(readdirSync(outside)).toEqual(['1', '2'])
    expect((await dsh.events(id)).filter(({ type }) => type === 'approval/asked')).toHaveLength(4)
  })
})

test('the chat names the files and shows the diff and the new problems in every mode, and read keeps its card', async ({
  page,
}, testInfo) => {
  putFiles(dsh.workspace, [['zoo.txt', 'ant\nbee\ncat\ndog\n']])
  const id = await dsh.createSession()
  await dsh.prompt(id, 'Diffs', reads('zoo.txt'))
  const calls = [
    { input: `[zoo.txt#${tagIn(lastResult())}]\nPUT 1:\n+auk` },
    { file_path: 'zoo.txt', old_string: 'bee', new_string: 'bat' },
    { file_path: 'zoo.txt', edits: [{ diff: '-cat\n+cow' }] },
    envelope('*** Update File: zoo.txt', '-dog', '+doe', '*** Add File: keeper.ts', '+const noon: string = 12'),
  ]
  await dsh.prompt(id, 'Edit', ...calls.map((args) => ({ tools: [['edit', args]] })))

  const results = (await dsh.events(id)).filter(({ type }) => type === 'tool/result')
  expect(results[1].data.meta.diffs).toEqual([{ path: 'zoo.txt', oldText: 'ant', newText: 'auk' }])

  await show(page, dsh, 'Diffs')
  const rows = page.locator('[data-tool="edit"]')
  await expect(rows).toHaveCount(4)
  await unfold(page)
  await expect(rows).toContainText(['zoo.txt', 'zoo.txt', 'zoo.txt', 'zoo.txt, keeper.ts'])
  await expect(page.locator('.forge-problems')).toContainText(/1 new problem.*keeper\.ts:1 TS2322/)
  await page.locator('[data-tool="read"]').getByText('Read', { exact: true }).click()
  await expect(page.locator('[data-read]')).toContainText('ant')
  for (const [index, [removed, added]] of [
    ['ant', 'auk'],
    ['bee', 'bat'],
    ['cat', 'cow'],
    ['dog', 'doe'],
  ].entries()) {
    await rows.nth(index).getByText('Edit', { exact: true }).click()
    await expect(rows.nth(index).locator('[data-diff]')).toContainText(new RegExp(`${removed}.*${added}`, 's'))
  }
  await page.locator('.forge-problems').scrollIntoViewIfNeeded()
  await page.screenshot({ path: testInfo.outputPath('diffs.png') })
  await dsh.restart()
  await show(page, dsh, 'Diffs')
  await expect(rows).toHaveCount(4)
  await unfold(page)
  await rows.nth(0).getByText('Edit', { exact: true }).click()
  await expect(rows.nth(0).locator('[data-diff]')).toContainText('auk')
})

test("relative paths follow the session's directory as those of DSH's tools do, and so does the check", async () => {
  const session = await openSession(dsh, { 'a.txt': 'root\n', 'api/a.txt': 'api\n', '.trees/one/.git': '' })
  await session.run('working_directory', { cd: 'api' })
  for (const path of ['a.txt', '../a.txt']) await session.read(path)
  const { text } = await session.edit(
    envelope('*** Update File: a.txt', '-api', '+API', '*** Update File: ../a.txt', '-root', '+ROOT'),
  )
  expect(text).toMatch(/^Updated a\.txt /)
  expect([session.text('a.txt'), session.text('api/a.txt')]).toEqual(['ROOT\n', 'API\n'])

  const worktree = join(session.folder, '.trees/one')
  putFiles(worktree, Object.entries({ 'tsconfig.json': '{}', 'a.ts': 'export const n = 1\n' }))
  putFiles(worktree, [['b.ts', "import { n } from './a'\nexport const m = n\n"]])
  await session.run('working_directory', { cd: worktree })
  await session.read('a.ts')
  const renamed = await session.edit({ file_path: 'a.ts', old_string: 'const n', new_string: 'const k' })
  expect(renamed.text).toContain('Diagnostics in b.ts: 1 new error')
})

test('the tool follows a change of preset', async () => {
  const session = await openSession(dsh)
  await dsh.call('agentPreset.select', { sessionId: session.id, agentPreset: 'minimal' })
  expect(await session.editSchema()).toBeUndefined()
  await dsh.call('agentPreset.select', { sessionId: session.id, agentPreset: 'standard' })
  expect((await session.editSchema()).parameters.properties).toHaveProperty('input')
})

test('a program in the code preset and a subagent get the tool too', async () => {
  const session = await openSession(dsh, { 'a.txt': 'a\n' })
  await dsh.call('agentPreset.select', { sessionId: session.id, agentPreset: 'code' })
  const code = `await tools.read({ file_path: 'a.txt' })
    return (await tools.edit({ file_path: 'a.txt', edits: [{ diff: '-a\\n+b' }] })).report`
  await dsh.prompt(session.id, 'Run', { tools: [['run_code', { code, description: 'Edit a file' }]] })
  expect(lastResult()).toContain('Updated a.txt')

  const parent = await openSession(dsh)
  const prompt = scripted('Add a file', { tools: [['edit', envelope('*** Add File: b.txt', '+b')]] })
  await dsh.send(parent.id, 'Delegate', { tools: [['subagent', { description: 'Add a file', prompt }]] })
  await expect.poll(() => existsSync(join(parent.folder, 'b.txt'))).toBe(true)
})

test('the row can be pinned, misconfigured and switched off while a session is open', async () => {
  const session = await openSession(dsh, { 'a.txt': 'a\n' })
  const advertised = async () =>
    Object.keys((await session.editSchema()).parameters.properties)
      .slice(0, -2)
      .join()
  const stock = 'file_path,old_string,new_string,replace_all'
  const reconfigure = async (patch: object, expected: string) => {
    configure(dsh, { id: EDIT_ROW, ...patch })
    await expect.poll(advertised, { timeout: 40_000 }).toBe(expected)
  }
  await reconfigure({ config: { mode: 'patch' } }, 'file_path,edits')
  expect(tagIn((await session.read('a.txt')).text)).toBeUndefined()
  expect((await session.edit({ file_path: 'a.txt', old_string: 'a', new_string: 'b' })).text).toContain('[syntax]')

  await reconfigure({ config: { mode: 'sloppy' } }, stock)
  await expect.poll(() => dsh.output).toContain('mode must be one of')
  expect(await statusOf(dsh)).toMatchObject({ off: 'failed', detail: expect.stringContaining('mode must be') })
  await reconfigure(PATIENT, `${stock},edits,input`)
  expect(await statusOf(dsh)).toEqual({ name: 'editTool' })
  await reconfigure({ disabled: true }, stock)
  expect(await statusOf(dsh)).toMatchObject({ off: 'not-loaded' })
  expect((await session.edit({ file_path: 'a.txt', old_string: 'a', new_string: 'b' })).text).toContain(
    'updated successfully',
  )
  await reconfigure(PATIENT, `${stock},edits,input`)
})
