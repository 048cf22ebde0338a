import { randomBytes } from 'node:crypto'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { makeRng } from '../support/corpus/random.ts'
import { bytesOf, jsonl } from '../support/corpus/storage.ts'
import { newSession } from '../support/corpus/writer.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { ROOT } from '../support/rig/paths.ts'
import { storedLog } from '../support/rig/stored-log.ts'
import { addModels, archived, askHost, Chat, IMAGE, namedSession, newSessionFrom } from './chat.ts'

test.use({ withPlugin: true, actionTimeout: 20_000, viewport: { width: 1440, height: 900 } })
test.setTimeout(360_000)

const said = (text: string) => [`user: ${text}`, `assistant: You said: ${text}`]

test('the script that DSH loads at start-up stays under 30 kB', () => {
  expect(gzipSync(readFileSync(join(ROOT, 'dist/client/index.js'))).length).toBeLessThan(30_000)
})

/**
 * From another machine: a wide permission, a queued prompt, an image that is not here, a compaction that claims more
 * than is left of its messages, and several pieces of bulk.
 */
function foreignLog() {
  const writer = newSession(makeRng('foreign')).turn()
  writer.add('sandbox/mode', { mode: 'danger-full-access' })
  const attachment = { attachmentId: `sha256:${'0'.repeat(64)}`, mediaType: 'image/png', bytes: 9, width: 1, height: 1 }
  writer.add('feedback/record', { text: randomBytes(7 * 2 ** 20).toString('base64') })
  writer.turn().compact()
  writer.events
    .findLast(({ data }) => data.source?.kind === 'user' && data.content)
    .data.content.push({ type: 'image', attachment })
  writer.enqueue()
  return Buffer.from(jsonl([{ ...writer.header, cwd: 'C:\\Users\\someone\\project' }, ...writer.events]))
}

test('the tab follows its session, lists every log, and makes sessions of damaged and imported ones', async ({
  stoppedDsh: dsh,
  page,
}) => {
  addModels(dsh)
  await dsh.start()
  const chat = new Chat(page)
  const { iframe } = chat
  const [live, broken] = [await namedSession(dsh, 'Live'), await namedSession(dsh, 'Broken')]
  await dsh.call('session.prompt', {
    sessionId: live,
    mode: 'queue',
    content: [IMAGE, { type: 'text', text: 'First' }],
  })
  await dsh.prompt(broken, 'Before the gap')
  await dsh.prompt(broken, 'After the gap')
  await dsh.waitForIdle(live)
  await dsh.stop()
  const log = storedLog(dsh, broken)
  log.events.splice(
    log.events.findIndex(({ type }) => type === 'step/end'),
    1,
  )
  const damaged = Buffer.from(bytesOf(log))
  writeFileSync(dsh.logPath(broken), damaged)
  const hidden = join(dirname(dsh.logPath(broken)), '../session-empty')
  mkdirSync(hidden)
  writeFileSync(join(hidden, basename(dsh.logPath(broken))), '')
  await dsh.start()
  await expect(dsh.events(broken)).rejects.toThrow()

  await test.step('it follows the session, and keeps what the user is looking at', async () => {
    await chat.enter(dsh)
    await chat.open('Live')
    await chat.openTab()
    await iframe.getByRole('article').filter({ hasText: 'First' }).first().click()
    const picture = iframe.getByRole('complementary').locator('img')
    await expect(picture).toBeVisible()
    await dsh.prompt(live, 'Second')
    await expect(iframe.getByRole('article').last()).toContainText('You said: Second')
    await expect(iframe.getByText('No problems found')).toBeVisible()
    await expect(picture).toBeVisible()
    await chat.shoot('tab')
    await page.emulateMedia({ colorScheme: 'dark' })
    await expect(iframe.locator('html')).toHaveAttribute('data-theme', 'dark')
  })

  const repaired = await test.step('a session that DSH refuses is repaired with one click', async () => {
    await chat.listed('Broken').click()
    await chat.openTab()
    await expect(iframe.getByText('The session will not load')).toBeVisible()
    await iframe.getByRole('link', { name: 'All sessions' }).click()
    const row = (text: string) => iframe.getByRole('listitem').filter({ hasText: text })
    await expect(row('Live')).toContainText('No problems found')
    await expect(row('session-empty')).toContainText('Unreadable')
    await expect(row('Broken')).toContainText('Damaged')
    await chat.shoot('sessions')
    const id = await newSessionFrom(dsh, () =>
      row('Broken').getByRole('button', { name: 'Repair and open' }).dblclick(),
    )
    expect(id).toMatch(/^session-repaired-/)
    await expect(chat.flow).toContainText('You said: After the gap')
    await expect.poll(() => archived(dsh)).toContain(broken)
    await expect(chat.listed('Broken')).toHaveCount(1)
    await chat.pageTo('Previous', '1/2')
    await chat.pageTo('Next', '2/2')
    expect(readFileSync(dsh.logPath(broken)).equals(damaged)).toBe(true)
    return id
  })

  const imported = await test.step('an imported log goes in pieces to the chosen workspace', async () => {
    const path = join(dsh.workspace, 'other')
    mkdirSync(path)
    const { workspace } = await dsh.call('workspace.create', { path })
    await chat.button('Import or repair').click()
    await iframe.getByRole('link', { name: 'Library' }).click()
    await iframe
      .locator('input[type=file]')
      .first()
      .setInputFiles({ name: 'session.jsonl', mimeType: 'text/plain', buffer: foreignLog() })
    await iframe.getByRole('link', { name: 'Continue in DSH' }).click()
    await iframe.getByLabel('Workspace', { exact: true }).selectOption(workspace.workspaceId)
    await chat.shoot('import')
    const id = await newSessionFrom(dsh, () =>
      iframe.getByRole('button', { name: /Open as a new session|Repair and open/ }).click(),
    )
    await expect(page.getByRole('button', { name: 'Access mode, current: Read Only' })).toBeVisible()
    expect((await dsh.sessions()).find(({ sessionId }) => sessionId === id).cwd).toBe(path)
    return id
  })

  await test.step('bad requests are refused, and only built files are served', async () => {
    const refusal = async (name: string, request) => (await askHost(dsh, name, request)).refusal?.code
    expect(await refusal('logs.read', { place: ['..', 'profiles', 'session.jsonl'], offset: 0 })).toBe('bad-request')
    expect(await refusal('logs.read', { place: ['a', 'b', 'session.jsonl'], offset: 0 })).toBe('log-gone')
    expect(await refusal('turn.retry', { sessionId: broken, turn: 1 })).toBe('cannot-load')
    const sessions = (await dsh.sessions()).length
    expect(await refusal('turn.edit', { sessionId: live, turn: 1, content: [{ ...IMAGE, data: 'AAAA' }] })).toBe(
      'failed',
    )
    expect(await dsh.sessions()).toHaveLength(sessions)
    expect(await refusal('turn.retry', { sessionId: live })).toBe('bad-request')
    expect((await dsh.getAppFile('index.html')).status).toBe(200)
    expect((await dsh.getAppFile('..%2fhost/index.js')).status).toBe(404)
  })

  await page.close()
  await expectHealthy(dsh, {
    [repaired]: [...said('Before the gap'), ...said('After the gap')],
    [imported]: [
      expect.stringMatching(/^user: Summary/),
      expect.stringMatching(/^user: MKU/),
      'user: [The attached image is not available here.]',
      expect.stringMatching(/^assistant: /),
    ],
  })
})

test.describe('in Chinese and in the dark', () => {
  test.use({ locale: 'zh-CN', colorScheme: 'dark', viewport: { width: 1280, height: 800 } })

  test('buttons, dialog and tab follow DSH', async ({ dsh, page }) => {
    const chat = new Chat(page)
    const sessionId = await namedSession(dsh, '周末计划')
    dsh.model.queue.push({ text: '可以去爬山，也可以在家看书。' }, { text: '可以去海边，也可以', finish: 'length' })
    await dsh.prompt(sessionId, '周末做什么？')
    await chat.enter(dsh)
    await chat.open('周末计划')
    await chat.button('换一个模型').press('Enter')
    await expect(page.getByRole('menuitem').first()).toBeFocused()
    await page.keyboard.press('ArrowUp')
    await expect(page.getByRole('menuitem').last()).toBeFocused()
    await page.keyboard.press('Escape')
    await expect(chat.button('换一个模型')).toBeFocused()
    await chat.button('重试').click()
    await expect(chat.button('继续')).toBeVisible()
    await chat.button('编辑提示词').click()
    await expect(chat.composer).toHaveDraft('周末做什么？')
    await chat.shoot('zh-chat')
    await chat.button('对比尝试').click()
    await expect(chat.iframe.getByRole('heading')).toHaveText('对比第 1 轮的尝试')
    await expect(chat.iframe.getByText('达到 token 上限')).toBeVisible()
    await chat.shoot('zh-compare')
    await page.keyboard.press('Escape')
    await expect(chat.button('对比尝试')).toBeFocused()
    await chat.button('导入或修复').click()
    await chat.iframe.getByRole('heading', { name: '全部会话' }).click()
    await page.keyboard.press('Escape')
    await expect(chat.button('导入或修复')).toBeFocused()
    await chat.openTab()
    await expect(chat.iframe.locator('html')).toHaveAttribute('data-theme', 'dark')
    await expect(chat.iframe.getByRole('article').last()).toContainText('可以去海边')
    await chat.shoot('zh-tab')
  })
})

test('a tab that was read ahead opens on the turn that has come since', async ({ dsh, dshPage: page }) => {
  const chat = new Chat(page)
  const sessionId = await namedSession(dsh, 'Ahead')
  for (let turn = 0; turn < 20; turn++) await dsh.prompt(sessionId, `Prompt ${turn}`)
  await chat.open('Ahead')
  // Nothing shows that the hidden iframe has read and drawn the session.
  await page.waitForTimeout(3000)
  await dsh.prompt(sessionId, 'The newest')
  await chat.openTab()
  await expect(chat.iframe.getByRole('article', { name: /^Assistant: You said: The newest/ })).toBeInViewport()
})
