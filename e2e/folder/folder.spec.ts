import { cpSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import AxeBuilder from '@axe-core/playwright'
import { unzipSync } from 'fflate'
import { conversation } from '../app/conversation.ts'
import { expect, test } from '../app/workbench.ts'
import { atVersion } from '../support/corpus/log.ts'
import { bytesOf, jsonl, rowsOf, zframe } from '../support/corpus/storage.ts'
import { faultsOf, judge, readRows } from '../support/judge/judge.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { OLDEST_DSH } from '../support/rig/paths.ts'
import { scratchFolder } from '../support/rig/scratch.ts'
import { lastConversation } from '../dsh-tab/chat.ts'
import { expectSubagentAnswers } from '../dsh-tab/subagent.ts'
import { tool } from '../rollback/rollback.ts'
import { forge } from '../share/planted.ts'
import { offeredFolder, offerFolder, readTree, writeTree } from './picker.ts'

async function confirm(page, action: string | RegExp) {
  const button = page.getByRole('dialog').getByRole('button', { name: action })
  await expect(button).toBeDisabled()
  await page.getByLabel('DSH is stopped').check()
  await button.click()
}

const violations = async (page) =>
  (await new AxeBuilder({ page }).analyze()).violations.map(({ id, nodes }) => [id, nodes[0].html])

test(
  'a folder that stops DSH is repaired from the browser, and DSH starts with every session',
  { tag: '@oldest' },
  async ({ dsh, release, workbench, page }) => {
    const prompts = ['Healthy', 'Headless', 'Recompressed', 'Plain', 'Flat']
    const ids = []
    for (const prompt of prompts) {
      ids.push(await dsh.createSession())
      await dsh.prompt(ids.at(-1), prompt)
    }
    await dsh.stop()
    const [healthy, headless, recompressed, plain, flat] = ids.map((id) => dsh.logPath(id))
    const textOf = (path) => {
      const { header, rows } = readRows(readFileSync(path), true)
      return jsonl([header, ...rows])
    }
    cpSync(dirname(healthy), `${dirname(healthy)} copy`, { recursive: true })
    writeFileSync(headless, readFileSync(headless).fill(7, 0, 60))
    writeFileSync(recompressed, zframe(textOf(recompressed)))
    writeFileSync(plain, textOf(plain))
    renameSync(plain, plain.replace('.zstd', ''))
    renameSync(flat, `${dirname(flat)}.jsonl.zstd`)
    // A bad first frame stops only the oldest DSH. The current one hides that session.
    const isOldest = release.version === OLDEST_DSH.version
    const blocking = isOldest ? 5 : 3
    const checked = await forge('check', dsh.sessionsFolder, '--json').catch((failure) => failure)
    expect([checked.code, JSON.parse(checked.stdout).filter(({ blocksStartup }) => blocksStartup).length]).toEqual([
      1,
      blocking,
    ])

    const broken = readTree(dsh.sessionsFolder)
    await offerFolder(page, broken)
    await page.getByRole('link', { name: 'Sessions folder' }).click()
    await workbench.button('Open the sessions folder').click()
    await expect(
      page.getByRole('heading', {
        name: isOldest ? '5 files stop DSH from starting' : '3 files leave DSH without any session',
      }),
    ).toBeVisible()
    expect(await violations(page)).toEqual([])
    await workbench.button('Repair all').click()
    expect(await violations(page)).toEqual([])
    await confirm(page, 'Repair 5 files')
    await expect(page.getByRole('heading', { name: 'No problems found' })).toBeVisible()
    await expect(page.getByRole('status')).toContainText(/unfold Ungrouped.*Recompressed.*Nothing was lost/s)
    const repaired = await offeredFolder(page)
    expect(Object.values(repaired)).toEqual(expect.arrayContaining(Object.values(broken)))

    await workbench.button('Undo').click()
    await confirm(page, 'Undo')
    await expect(page.getByText('The repair is undone.')).toBeVisible()
    expect(await offeredFolder(page)).toEqual(broken)

    writeTree(dsh.sessionsFolder, repaired)
    await dsh.start()
    const idOfPrompt = {}
    for (const { sessionId, cwd } of await dsh.sessions()) {
      const prompt = (await dsh.events(sessionId)).find(({ data }) => data.source?.kind === 'user' && data.content).data
        .content[0].text
      expect([idOfPrompt[prompt], cwd]).toEqual([undefined, dsh.workspace])
      idOfPrompt[prompt] = sessionId
    }
    expect(Object.keys(idOfPrompt).sort()).toEqual(prompts.toSorted())
    await expectHealthy(dsh, { [idOfPrompt.Headless]: ['user: Headless', 'assistant: You said: Headless'] })
  },
)

test('an uploaded folder gives the repairs as a zip, and says what to rename', async ({ workbench, page }) => {
  using scratch = scratchFolder('upload')
  const [good, bad] = ['Good', 'Bad'].map((title) => conversation(title, [['Hello', { says: 'Hi' }]]))
  const placeOf = ({ header }) => `--home-user-shop--/${header.id}/session.jsonl.zstd`
  const sessions = join(scratch.path, 'sessions')
  writeTree(sessions, {
    [placeOf(good)]: bytesOf(good).toString('base64'),
    [placeOf(bad)]: zframe(rowsOf(bad)).toString('base64'),
  })
  await page.getByRole('link', { name: 'Sessions folder' }).click()
  await page.locator('input[webkitdirectory]').setInputFiles(scratch.path)
  await expect(page.getByRole('row').nth(1)).toContainText(/Bad.*Blocks start-up/)
  await expect(page.getByRole('row').nth(2)).toContainText(/Good.*Healthy/)

  await workbench.button('Repair all').click()
  await page.getByLabel('DSH is stopped').check()
  const { bytes } = await workbench.download('Repair 1 file')
  expect(Object.keys(unzipSync(bytes))).toEqual([
    expect.stringMatching(/^--home-user-shop--\/session-repaired-[\w-]+\/session\.jsonl\.zstd$/),
  ])
  await expect(page.getByRole('status').getByRole('listitem')).toHaveText(`${placeOf(bad)} → session.jsonl.zstd.bak`)
})

test('a file that is only in the wrong place says why, and is taken into the library once', async ({
  workbench,
  page,
}) => {
  const log = atVersion(conversation('Moved', [['Hello', { says: 'Hi' }]]), 4)
  await offerFolder(page, { '--home-user-shop--/moved.jsonl.zstd': bytesOf(log).toString('base64') })
  await page.getByRole('link', { name: 'Sessions folder' }).click()
  await workbench.button('Open the sessions folder').click()
  for (let visit = 0; visit < 2; visit++) {
    await workbench.button('Moved').click()
    await expect(page.getByRole('dialog')).toContainText(
      /without any workspace.*directly in a project.*flat-file layout/s,
    )
    await expect(page.getByRole('dialog').getByRole('button', { name: 'Repair' })).toBeVisible()
    expect(await violations(page)).toEqual([])
    await workbench.button('Read it').click()
    await expect(page.getByRole('main').getByRole('status').first()).toContainText(
      'DSH starts without any workspace or session',
    )
    await page.goBack()
  }
  await page.getByRole('link', { name: 'Library' }).click()
  await expect(workbench.logs).toHaveCount(1)
})

test('a folder can be dropped on its screen', async ({ workbench, page }) => {
  using scratch = scratchFolder('drop')
  const log = conversation('Dropped', [['Hello', { says: 'Hi' }]])
  writeTree(scratch.path, {
    [`--home-user-shop--/${log.header.id}/session.jsonl.zstd`]: bytesOf(log).toString('base64'),
  })
  await page.getByRole('link', { name: 'Sessions folder' }).click()
  await workbench.button('Open the sessions folder').waitFor()
  await workbench.drop(scratch.path)
  await expect(page.getByRole('row').nth(1)).toContainText(/Dropped.*Healthy/)
  await expect(page.getByRole('alert')).toHaveCount(0)
})

const BROKEN_ROW = '{"ty\n'
const inFrames = (change) => (bytes) => {
  const { header, rows } = readRows(bytes, true)
  return Buffer.concat(change([header, ...rows]).map((row) => zframe(typeof row === 'string' ? row : [row])))
}
const DAMAGE = {
  'a broken row': inFrames((rows) => rows.toSpliced(3, 0, BROKEN_ROW)),
  'a lost header': (bytes) => bytes.fill(7, 0, 60),
  'a lost tie': inFrames((rows) => rows.map((row) => (row.type.startsWith('subagent/') ? BROKEN_ROW : row))),
}

async function repairInBrowser(dsh, workbench, page) {
  const broken = readTree(dsh.sessionsFolder)
  await offerFolder(page, broken)
  await page.getByRole('link', { name: 'Sessions folder' }).click()
  await workbench.button('Open the sessions folder').click()
  await workbench.button('Repair all').click()
  await expect(page.getByRole('dialog')).toContainText('under the same id')
  await confirm(page, /^Repair \d/)
  await expect(page.getByRole('heading', { name: 'No problems found' })).toBeVisible()
  await expect(page.getByRole('status')).toContainText('are where they were')
  const repaired = await offeredFolder(page)
  expect(Object.values(repaired)).toEqual(expect.arrayContaining(Object.values(broken)))
  await workbench.button('Undo').click()
  await confirm(page, 'Undo')
  await expect(page.getByRole('status')).toHaveText('The repair is undone.')
  expect(await offeredFolder(page)).toEqual(broken)
  writeTree(dsh.sessionsFolder, repaired)
}

async function repairByCommand(path: string) {
  using scratch = scratchFolder('linked')
  const { stdout } = await forge('repair', path, '--out', scratch.path)
  const [original, written, place] = [/Add \.bak to the name of (.+)/, /Wrote (.+)/, /at exactly (.+)/].map(
    (line) => line.exec(stdout)[1],
  )
  renameSync(original, `${original}.bak`)
  cpSync(written, place)
}

for (const [way, damage, ...damaged] of [
  ['Repair all', 'a broken row', 'child'],
  ['Repair all', 'a lost header', 'parent', 'child'],
  ['Repair all', 'a lost tie', 'parent'],
  ['the command', 'a lost tie', 'child'],
  ['the command', 'a lost header', 'child'],
])
  test(`a parent reaches its subagent after ${way} mends ${damage} of: ${damaged.join(', ')}`, async ({
    dsh,
    workbench,
    page,
  }) => {
    await dsh.prompt(await dsh.createSession(), 'A sibling, which knows the working directory.')
    const parent = await dsh.createSession()
    await dsh.prompt(parent, 'Delegate.', tool('subagent', { description: 'Counter', prompt: 'Count sheep.' }))
    await expect.poll(async () => JSON.stringify(await dsh.events(parent))).toContain('You said: Count sheep.')
    await dsh.waitForIdle(parent)
    const child = (await dsh.events(parent)).find(({ type }) => type === 'subagent/catalog').data.childId
    await dsh.stop()
    const paths = damaged.map((name) => dsh.logPath({ parent, child }[name]))
    for (const path of paths) writeFileSync(path, DAMAGE[damage](readFileSync(path)))

    await (way === 'Repair all' ? repairInBrowser(dsh, workbench, page) : repairByCommand(paths[0]))
    await dsh.start()
    expect((await dsh.events(parent)).filter(({ type }) => type === 'subagent/catalog')).toMatchObject([
      { data: { childId: child, label: 'Counter' } },
    ])
    await expectSubagentAnswers(dsh, parent, child)
    expect(faultsOf(await judge(dsh.logPath(parent)))).toEqual([])
    await dsh.prompt(parent, 'Thanks.')
    await expectHealthy(dsh, { [parent]: [...lastConversation(dsh), 'assistant: You said: Thanks.'] })
  })
