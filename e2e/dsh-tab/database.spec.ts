import { spawnSync } from 'node:child_process'
import { changedDsh } from '../support/rig/changed-dsh.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { BUILT_CLI, PRODUCT_NODE } from '../support/rig/paths.ts'
import { Chat, namedSession } from './chat.ts'

test.use({ withPlugin: true })

test('where DSH keeps its sessions in a database, the tab and the command say so', async ({
  stoppedDsh: dsh,
  page,
}) => {
  const create = 'async create(header, options) {'
  const makeDatabase = `const fs = await import('node:fs'); fs.mkdirSync(this.root + '/.segments', { recursive: true });
    fs.writeFileSync(this.root + '/.segments/sessions.sqlite', '');`
  using later = changedDsh(['dsh-session-persistence-jsonl/lib/index.js', create, create + makeDatabase])
  dsh.release = later
  await dsh.start()
  const sessionId = await namedSession(dsh, 'Stored')
  await dsh.prompt(sessionId, 'Hello.')

  const chat = new Chat(page)
  await chat.enter(dsh)
  await chat.open('Stored')
  await chat.openTab()
  await expect(chat.iframe.getByRole('alert')).toContainText('keeps its sessions in a database')
  await expect(chat.iframe.getByRole('article')).toHaveCount(0)
  await chat.shoot('database')
  await dsh.stop()

  const check = (path: string) => spawnSync(PRODUCT_NODE, [BUILT_CLI, 'check', path], { encoding: 'utf8' })
  const stderr = expect.stringContaining('DSH keeps these sessions in a database')
  for (const folder of [dsh.home, dsh.sessionsFolder])
    expect(check(folder)).toMatchObject({ status: 2, stdout: '', stderr })
  expect(check(dsh.logPath(sessionId))).toMatchObject({ status: 0, stderr })
})
