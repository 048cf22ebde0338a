// An upgraded session has its older file beside it, and a fork has its parent.
import { cpSync, globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { checkOnDisk } from '../../workers/cli/disk-folder.ts'
import { repairRow } from '../../workers/engine/folder/repair.ts'
import { pathOf } from '../../workers/engine/format/location.ts'
import { startEngine } from '../../workers/engine/index.ts'
import { conversation } from '../app/conversation.ts'
import { bytesOf } from '../support/corpus/storage.ts'
import { Chat, namedSession, newSessionFrom } from '../dsh-tab/chat.ts'
import { frameEnd, judge, judgeBytes } from '../support/judge/judge.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { scratchFolder } from '../support/rig/scratch.ts'
import { forge } from '../share/planted.ts'

test.use({ withPlugin: true })

const said = (...prompts: string[]) =>
  prompts.flatMap((prompt) => [`user: ${prompt}`, `assistant: You said: ${prompt}`])
const promptsOf = ({ context }) => context.filter(({ source }) => source === 'user').map(({ text }) => text)

/** The frame after the header holds all that was upgraded or inherited. */
function zeroFirstFrame(path: string) {
  const bytes = readFileSync(path)
  const start = frameEnd(bytes, 0) + 12
  writeFileSync(path, bytes.fill(0, start, start + 32))
}

test('every way of repairing brings lost turns back from the older file and the parent', async ({
  stoppedDsh: dsh,
  page,
}) => {
  const old = conversation(
    'Upgraded',
    ['One', 'Two'].map((prompt) => [prompt, { says: `You said: ${prompt}` }]),
  )
  old.header.cwd = dsh.workspace
  const oldPath = join(dsh.sessionsFolder, ...pathOf(old.header))
  mkdirSync(dirname(oldPath), { recursive: true })
  writeFileSync(oldPath, bytesOf(old))
  await dsh.start()
  const parent = await namedSession(dsh, 'Parent')
  for (const prompt of ['One', 'Two']) await dsh.prompt(parent, prompt)
  const { sessionId: fork } = await dsh.call('session.fork', { sessionId: parent })
  await dsh.prompt(parent, 'Only in the parent')
  const damaged = { Upgraded: old.header.id, Forked: fork }
  for (const [title, sessionId] of Object.entries(damaged)) {
    await dsh.prompt(sessionId, 'Three')
    await dsh.call('session.rename', { sessionId, title: `${title} here` })
  }
  await dsh.stop()
  for (const id of Object.values(damaged)) zeroFirstFrame(dsh.logPath(id))

  await test.step('the command and the folder screen', async () => {
    using scratch = scratchFolder('copies')
    cpSync(dsh.sessionsFolder, join(scratch.path, 'sessions'), { recursive: true })
    await startEngine()
    const { folder, rows } = await checkOnDisk(scratch.path)
    for (const id of Object.values(damaged)) {
      const out = join(scratch.path, id)
      expect((await forge('repair', dsh.logPath(id), '--out', out)).stdout).toMatch(/Brought back \d+ messages/)
      const [written] = globSync(join(out, '*/*/*.zstd'))
      expect(promptsOf(await judge(written, { texts: true }))).toEqual(['One', 'Two', 'Three'])
      const { value } = await repairRow(
        folder,
        rows.find(({ path }) => path.includes(id)),
      )
      expect(promptsOf(await judgeBytes(await value.file.bytes(), value.path[2], { texts: true }))).toEqual([
        'One',
        'Two',
        'Three',
      ])
    }
  })

  await dsh.start()
  const chat = new Chat(page)
  await chat.enter(dsh)
  const row = (title: string) =>
    chat.iframe
      .getByRole('listitem')
      .filter({ hasText: `${title} here`, has: chat.iframe.getByRole('button', { name: 'Repair and open' }) })
  async function repairAndOpen(title: string) {
    await chat.button('Import or repair').click()
    await row(title).getByRole('button', { name: 'Repair and open' }).click()
  }
  const repaired = []
  for (const title of Object.keys(damaged)) {
    repaired.push(await newSessionFrom(dsh, () => repairAndOpen(title)))
    await expect(page.getByRole('status').filter({ hasText: 'Repaired.' })).toContainText(
      /\d+ messages came back from .*Lost/,
    )
  }
  await chat.shoot('repair-notice')

  await test.step('a second click opens the first repair', async () => {
    const count = (await dsh.sessions()).length
    await repairAndOpen('Upgraded')
    await expect(page.getByRole('banner')).toContainText('Upgraded here')
    await expect(page.getByText('This log was repaired before')).toBeVisible()
    expect(await dsh.sessions()).toHaveLength(count)
  })

  await test.step('a download from the tab', async () => {
    await chat.button('Import or repair').click()
    await row('Forked').getByRole('link').click()
    await chat.iframe.getByRole('button', { name: 'Download repaired log' }).click()
    await expect(chat.iframe.getByText(/messages came back from/)).toBeVisible()
    await chat.shoot('repair-download')
  })

  await page.close()
  await expectHealthy(dsh, Object.fromEntries(repaired.map((id) => [id, said('One', 'Two', 'Three')])))
})
