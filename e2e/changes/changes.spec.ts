// Changes, and reverting a turn, a file and a hunk from under later work.
import { execFileSync } from 'node:child_process'
import { cpSync, readFileSync } from 'node:fs'
import { callHost, Chat, lastConversation, newSessionFrom } from '../dsh-tab/chat.ts'
import { bash, buttonOf, edit, GIT, openProject, projectIn, tool } from '../rollback/rollback.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { textOf } from '../support/rig/model-script.ts'

test.use({ withPlugin: true, actionTimeout: 20_000 })
test.describe.configure({ timeout: 300_000 })

const code = (changes: Record<number, string> = {}) =>
  Array.from({ length: 30 }, (_, at) => `${changes[at + 1] ?? `const value${at + 1} = ${at + 1}`}\n`).join('')

const FIRST = { 2: 'const first = true' }
const DEBUG = { 8: "console.log('debug')" }
const FIX = { 10: 'checkAccess(user)' }
const MIDDLE = { 16: 'const middle = true' }
const MINE = { 22: 'const mine = true' }
const LAST = { 28: 'const last = true' }

test('a middle turn, a file and a hunk are reverted under later changes', async ({ dsh, dshPage: page }) => {
  const chat = new Chat(page)
  const project = await projectIn(dsh, 'Shop', { 'app.js': code(), 'notes.md': '# Notes\n' })
  const { sessionId } = project
  const change = (lines: object) =>
    Object.entries(lines).flatMap(([at, line]) => edit('app.js', `const value${at} = ${at}\n`, `${line}\n`))
  project.run(`git init -q -b main; git add .; ${GIT} commit -qm one`)
  cpSync(project.workspace, `${project.workspace}-before`, { recursive: true })
  await project.prompt('Start', ...change(FIRST), bash('echo first >> notes.md'))
  await project.prompt('Fix the check', ...change({ ...DEBUG, ...FIX }))
  await project.prompt(
    'Go on',
    bash(`sed -i '16s/.*/${MIDDLE[16]}/' app.js`),
    tool('write', { file_path: 'new.js', content: 'x\n' }),
  )
  project.run(`sed -i '22s/.*/${MINE[22]}/' app.js`)
  await project.prompt('Finish', ...change(LAST))
  await project.prompt('Thanks')
  await openProject(page, 'Shop')

  const dialog = (screen: string) => page.frameLocator(`.forge-dialog[data-screen="${screen}"] iframe`)
  const [changes, preview] = [dialog('turn-changes'), dialog('rollback')]
  const ownLists = page.locator('.forge-changed-files:visible')
  async function confirm(title: string, ...left: object[]) {
    await expect(preview.getByRole('heading', { name: title })).toBeVisible()
    await expect(buttonOf(preview, 'Revert')).toBeEnabled()
    await chat.shoot(title)
    await buttonOf(preview, 'Revert').click()
    await expect(page.locator('.forge-dialog[data-screen="rollback"]')).toHaveCount(0)
    expect(project.read('app.js')).toBe(code(Object.assign({}, ...left)))
  }

  await test.step("beside DSH's cards there are buttons, and no second list", async () => {
    await expect(buttonOf(page, 'Revert turn')).toHaveCount(4)
    await expect(page.locator('[data-changed-files]')).toHaveCount(4)
    await expect(ownLists).toHaveCount(0)
    await chat.shoot('chat')
  })

  await test.step('a hunk, which leads to its card', async () => {
    const startedAhead = await page.waitForSelector('dialog:not([open]) > iframe', { state: 'attached' })
    await buttonOf(page, 'Changes').nth(1).click()
    expect(await startedAhead.isVisible()).toBe(true)
    await expect(changes.locator('ins')).toHaveText([DEBUG[8], FIX[10]])
    await expect(changes.locator('ins .string')).toHaveText("'debug'")
    await chat.shoot('dialog')
    await changes.getByRole('button', { name: 'Turn 2 · edit' }).last().click()
    await expect(dialog('').locator('article[aria-current="true"]')).toContainText(/edit.*app\.js/)
    await expect(dialog('').locator('ins')).toHaveText([FIX[10]])
    await chat.shoot('card')
    await buttonOf(dialog(''), 'Close').first().click()
    await buttonOf(changes, 'Revert hunk').first().click()
    await confirm('Revert this hunk', FIRST, FIX, MIDDLE, MINE, LAST)
    await expect(buttonOf(changes, 'Reverted')).toBeFocused()
    await page.keyboard.press('Escape')
    await expect(page.getByText('Reverted changes to 1 file')).toBeVisible()
  })

  await test.step('a middle turn', async () => {
    await buttonOf(page, 'Revert turn').nth(2).click()
    await confirm('Revert this turn', FIRST, FIX, MINE, LAST)
    expect(project.exists('new.js')).toBe(false)
    await expect(buttonOf(page, 'Reverted')).toHaveCount(1)
  })

  await test.step("a file, from DSH's diff panel", async () => {
    await page.locator('[data-changed-files]').first().getByText('app.js', { exact: true }).click()
    await buttonOf(page, 'Revert file').waitFor()
    await chat.shoot('panel')
    await buttonOf(page, 'Revert file').click()
    await confirm('Revert this file', FIX, MINE, LAST)
    expect(project.read('notes.md')).toBe('# Notes\nfirst\n')
    await buttonOf(page, 'Undo rollback').click()
    await buttonOf(preview, 'Bring back').click()
    await expect.poll(() => project.read('app.js')).toBe(code({ ...FIRST, ...FIX, ...MINE, ...LAST }))
    await expect(page.locator('.forge-dialog')).toHaveCount(0)
    const { items } = await callHost(dsh, 'history.list', { limit: 9 })
    expect(items.map(({ kind, variant }) => variant ?? kind)).toEqual(['revert', 'file', 'revert-changes', 'hunk'])
  })

  await test.step("the whole session, the user's edit apart, and its patch", async () => {
    await chat.openTab()
    const tab = chat.iframe
    await tab.getByRole('link', { name: 'Changes' }).click()
    await expect(tab.getByRole('heading', { name: '3 files' })).toBeVisible()
    await chat.shoot('tab')
    const mine = tab.getByRole('region', { name: 'Your own edits' })
    await mine.scrollIntoViewIfNeeded()
    await expect(mine.locator('ins')).toHaveText([MINE[22]])
    await tab.getByRole('checkbox', { name: 'Put notes.md in the patch' }).uncheck()
    const [download] = await Promise.all([page.waitForEvent('download'), buttonOf(tab, 'Download patch').click()])
    const cwd = `${project.workspace}-before`
    execFileSync('git', ['apply', await download.path()], { cwd })
    expect(execFileSync('git', ['status', '--porcelain'], { cwd, encoding: 'utf8' })).toBe(' M app.js\n')
    expect(readFileSync(`${cwd}/app.js`, 'utf8')).toBe(code({ ...FIRST, ...FIX, ...LAST }))
    await tab.getByRole('combobox', { name: 'Turns' }).selectOption('2')
    await tab.getByRole('combobox', { name: 'Up to' }).selectOption('3')
    await expect(tab.getByRole('heading', { name: '2 files' })).toBeVisible()
    await page.getByRole('tab', { name: 'Chat' }).click()
  })

  await project.prompt('What now?')
  const told = JSON.stringify(dsh.model.lastChat().messages)
  expect(told.match(/The user reverted changes/g)).toHaveLength(3)
  expect(told).toContain(`-${DEBUG[8]}`)
  const conversation = [...lastConversation(dsh), expect.stringMatching(/^assistant/)]
  await page.close()
  await expectHealthy(dsh, { [sessionId]: conversation })
})

test('after a restart and in a branch, the chat lists the files itself, and a clash is a conflict', async ({
  dsh,
  dshPage: page,
}) => {
  const chat = new Chat(page)
  const project = await projectIn(dsh, 'Plain', { 'a.py': 'port = 1\n', 'b.py': 'old\n', 'c.py': 'gone\n' })
  await project.prompt('One', bash('echo "port = 2" > a.py; mv b.py moved.py; rm c.py'))
  await project.prompt('Two', bash('echo "port = 3" > a.py'))
  await project.prompt('Three')
  const { sessionId: branchId } = await callHost(dsh, 'turn.retry', { sessionId: project.sessionId, turn: 3 })
  await dsh.waitForIdle(branchId)
  await page.goto('about:blank')
  await dsh.restart()
  await page.goto(dsh.pageUrl)
  await openProject(page, 'Plain')

  const lists = page.locator('.forge-changed-files:visible')
  await expect(lists.getByRole('button')).toHaveText(['a.py+1 −1', 'c.py+0 −1', 'b.py → moved.py', 'a.py+1 −1'])
  await expect(page.locator('[data-changed-files]')).toHaveCount(0)
  await chat.shoot('own-list')
  await buttonOf(page, 'Revert turn').first().click()
  const preview = page.frameLocator('.forge-dialog iframe')
  await expect(preview.getByRole('radiogroup', { name: 'Conflict in a.py' })).toBeVisible()
  await buttonOf(preview, 'Revert').click()
  await expect(page.getByText('Reverted changes to 2 files')).toBeVisible()
  expect(['a.py', 'b.py', 'c.py'].map(project.read)).toEqual(['port = 3\n', 'old\n', 'gone\n'])

  await page.emulateMedia({ colorScheme: 'dark' })
  await page.setViewportSize({ width: 420, height: 760 })
  await lists.getByRole('button').first().click()
  await expect(buttonOf(preview, 'Revert file')).toHaveCount(1)
  await chat.shoot('narrow')

  await dsh.prompt(branchId, 'What now?')
  expect(JSON.stringify(dsh.model.lastChat().messages)).toContain('The user reverted changes')
  const conversation = [...lastConversation(dsh), expect.stringMatching(/^assistant/)]
  await page.close()
  await expectHealthy(dsh, { [branchId]: conversation })
})

test('reverts hold through Retry and a switch of attempts, and the model of each is told', async ({
  dsh,
  dshPage: page,
}) => {
  const chat = new Chat(page)
  const project = await projectIn(dsh, 'Tries', { 'app.js': code(), 'dos.txt': 'a\r\n', 'left.txt': 'old\n' })
  const set = (lines: object) => Object.entries(lines).map(([at, line]) => `sed -i "${at}s/.*/${line}/" app.js`)
  await project.prompt('One', bash([...set({ ...FIRST, ...DEBUG }), 'echo a > dos.txt'].join('; ')))
  await project.prompt('Two', bash([...set({ ...MIDDLE, ...LAST }), 'echo $RANDOM$RANDOM > left.txt'].join('; ')))
  await openProject(page, 'Tries')
  const dialog = (screen: string) => page.frameLocator(`.forge-dialog[data-screen="${screen}"] iframe`)
  const [changes, preview] = [dialog('turn-changes'), dialog('rollback')]
  async function confirm(name: string) {
    await buttonOf(preview, name).click()
    await expect(page.locator('.forge-dialog[data-screen="rollback"]')).toHaveCount(0)
  }
  async function revertLastHunk() {
    await buttonOf(changes.getByRole('listitem', { name: 'app.js' }), 'Revert hunk')
      .last()
      .click()
    await expect(preview.getByText(/^Changed by “sed/)).toBeVisible()
    await confirm('Revert')
    await buttonOf(changes, 'Close').click()
  }

  await buttonOf(page, 'Changes').first().click()
  await expect(changes.getByText('Only the line endings differ')).toHaveCount(1)
  await revertLastHunk()

  // What a revert of the turn leaves is still offered by Retry.
  await buttonOf(page, 'Revert turn').last().click()
  await preview.getByRole('checkbox', { name: 'left.txt' }).uncheck()
  await confirm('Revert')
  const leftByFirst = project.read('left.txt')
  await buttonOf(page, 'Retry').last().click()
  const branchId = await newSessionFrom(dsh, () => confirm('Roll back and retry'))
  const told = JSON.stringify(dsh.model.lastChat().messages)
  expect(told.match(/The user reverted changes/g)).toHaveLength(1)
  expect(told).toContain(`-${DEBUG[8]}`)

  await expect(chat.pager).toContainText('2/2')
  await expect(buttonOf(page, 'Changes')).toHaveCount(2)
  await buttonOf(page, 'Changes').last().click()
  await revertLastHunk()
  // The first attempt has this turn too.
  await buttonOf(page, 'Changes').first().click()
  await buttonOf(changes.getByRole('listitem', { name: 'dos.txt' }), 'Revert file').click()
  await confirm('Revert')
  await buttonOf(changes, 'Close').click()
  const second = project.tree()
  expect(project.read('app.js')).toBe(code({ ...FIRST, ...MIDDLE }))

  async function useFilesOf(way: 'Previous' | 'Next', place: string) {
    await chat.pageTo(way, place)
    await expect(buttonOf(page, 'Not in the workspace')).toBeDisabled()
    await buttonOf(page, 'Use its files').click()
    await confirm('Use these files')
  }
  await useFilesOf('Previous', '1/2')
  expect(['app.js', 'left.txt'].map(project.read)).toEqual([code(FIRST), leftByFirst])
  await useFilesOf('Next', '2/2')
  expect(project.tree()).toEqual(second)

  await chat.pageTo('Previous', '1/2')
  await dsh.prompt(project.sessionId, 'And here?')
  const ofFirst = [...lastConversation(dsh), expect.stringMatching(/^assistant/)]
  const reverts = dsh.model.lastChat().messages.map(textOf).join('\n').split('The user reverted changes').slice(1)
  expect(reverts.map((note) => /^- \w+: "(app.js|dos.txt)"/m.exec(note)[1])).toEqual(['app.js', 'app.js', 'dos.txt'])

  await dsh.prompt(branchId, 'What now?')
  const conversation = [...lastConversation(dsh), expect.stringMatching(/^assistant/)]
  await page.close()
  await expectHealthy(dsh, { [project.sessionId]: ofFirst, [branchId]: conversation })
})

test('attempts with the same files switch, and the one in view is told when a revert is undone', async ({
  dsh,
  dshPage: page,
}) => {
  const chat = new Chat(page)
  const project = await projectIn(dsh, 'Twins', { 'a.txt': 'old\n', 'b.txt': 'old\n' })
  await project.prompt('One', bash('echo new > a.txt'))
  await project.prompt('Two', bash('echo new > b.txt'))
  await openProject(page, 'Twins')
  async function confirm(name: string) {
    await buttonOf(page.frameLocator('.forge-dialog[data-screen="rollback"] iframe'), name).click()
    await expect(page.locator('.forge-dialog[data-screen="rollback"]')).toHaveCount(0)
  }
  await buttonOf(page, 'Retry').last().click()
  await newSessionFrom(dsh, () => confirm('Roll back and retry'))
  await expect(chat.pager).toContainText('2/2')
  await buttonOf(page, 'Revert turn').first().click()
  await confirm('Revert')

  await chat.pageTo('Previous', '1/2')
  await buttonOf(page, 'Use its files').click()
  await confirm('Use these files')
  await expect(buttonOf(page, 'Use its files')).toHaveCount(0)
  expect(['a.txt', 'b.txt'].map(project.read)).toEqual(['old\n', 'new\n'])

  await chat.openTab()
  await chat.iframe.getByRole('link', { name: 'History' }).click()
  await chat.iframe
    .getByRole('listitem')
    .filter({ hasText: 'Reverted changes' })
    .getByRole('button', { name: 'Undo' })
    .click()
  await confirm('Bring back')
  expect(project.read('a.txt')).toBe('new\n')
  await dsh.prompt(project.sessionId, 'And now?')
  const notes = dsh.model
    .lastChat()
    .messages.map(textOf)
    .join('\n')
    .match(/^- changed: "a.txt"/gm)
  expect(notes).toHaveLength(2)
})
