// Follows the steps that a repair shows, to the letter and with the original in place, and goes on in DSH.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { expect, fileOf, test } from '../app/workbench.ts'
import { bytesOf, jsonl, zframe } from '../support/corpus/storage.ts'
import { Chat, lastConversation, namedSession } from '../dsh-tab/chat.ts'
import { frameEnd, readRows } from '../support/judge/judge.ts'
import { scratchFolder } from '../support/rig/scratch.ts'
import { storedLog } from '../support/rig/stored-log.ts'
import { forge } from '../share/planted.ts'
import { ODD_CONTENT } from './stuck-logs.ts'

function textOf(bytes: Buffer) {
  const { header, rows } = readRows(bytes, true)
  return jsonl([header, ...rows])
}

/** Each gives the damaged bytes, and perhaps another name. */
const DAMAGE = {
  'First frame': (bytes: Buffer) => [bytes.fill(7, 10, frameEnd(bytes, 0))],
  'Junk first': (bytes: Buffer) => [Buffer.concat([Buffer.from('junk'), bytes])],
  Recompressed: (bytes: Buffer) => [zframe(textOf(bytes))],
  Unpacked: (bytes: Buffer, name: string) => [textOf(bytes), name.replace('.zstd', '')],
  'Zeroed end': (bytes: Buffer) => [Buffer.concat([bytes, Buffer.alloc(512)])],
  Stuck: (_, __, log) => [(ODD_CONTENT['a reply with only reasoning'](log), bytesOf(log))],
}

const addBak = (path: string) => renameSync(path, `${path}.bak`)
function put(path: string, bytes: Buffer) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, bytes)
}

test('the steps on screen and those of the command lead to a session that goes on', async ({
  dsh,
  workbench,
  page,
  context,
}) => {
  test.slow()
  const kinds = Object.keys(DAMAGE)
  const ways = [
    ...kinds.map((kind) => [kind, 'screen']),
    ['First frame', 'kept id'],
    ['First frame', 'command'],
    ['Unpacked', 'command'],
  ]
  const cases = []
  for (const [kind, way] of ways) {
    const title = `${kind} by ${way}`
    cases.push({ kind, way, title, id: await namedSession(dsh, title) })
    await dsh.prompt(cases.at(-1).id, title)
  }
  await dsh.stop()
  for (const each of cases) {
    const path = dsh.logPath(each.id)
    const [bytes, name = basename(path)] = DAMAGE[each.kind](
      readFileSync(path),
      basename(path),
      storedLog(dsh, each.id),
    )
    rmSync(path)
    writeFileSync((each.path = join(dirname(path), name)), bytes)
  }

  async function onScreen({ path, way, id }) {
    await workbench.open(fileOf(basename(path), readFileSync(path)))
    await workbench.toReport()
    if (way === 'kept id') {
      await page.getByText('Options').click()
      await page.getByLabel('Keep the session id').check()
      await workbench.button('Download repaired log').click()
      await expect(page.getByRole('alert')).toContainText('has lost its id')
      await page.getByLabel(/^Session id/).fill(id)
    }
    const { bytes } = await workbench.download(/^Download (repaired )?log/)
    const place = await workbench.placement()
    const steps = await page.locator('ol > li').allTextContents()
    if (steps.some((step) => step.includes('add .bak')))
      for (const name of readdirSync(dirname(path)).filter((name) => /\.jsonl(\.zstd)?$/.test(name)))
        addBak(join(dirname(path), name))
    put(join(dsh.home, ...place), bytes)
    expect(steps.at(-1)).toContain(way === 'kept id' ? 'where it was' : 'Unfold Ungrouped')
    if (process.env.FORGE_SHOTS) await page.screenshot({ path: join(process.env.FORGE_SHOTS, `steps-${way}.png`) })
    await workbench.toLibrary()
    return place.at(-2)
  }

  async function byCommand({ path }) {
    using out = scratchFolder('directions')
    const { stdout } = await forge('repair', path, '--out', out.path)
    for (const [, original] of stdout.matchAll(/Add \.bak to the name of (.+)/g)) addBak(original)
    const target = /Put the new file at exactly (.+)/.exec(stdout)[1]
    put(target, readFileSync(/Wrote (.+)/.exec(stdout)[1]))
    expect(stdout).toContain('Unfold Ungrouped')
    return basename(dirname(target))
  }

  for (const each of cases) each.repaired = await (each.way === 'command' ? byCommand : onScreen)(each)
  expect(cases.filter(({ path, way }) => way !== 'kept id' && existsSync(path))).toEqual([])

  await dsh.start()
  const listed = (await dsh.sessions()).filter(({ blank }) => !blank).map(({ sessionId, cwd }) => [sessionId, cwd])
  expect(listed.sort()).toEqual(cases.map(({ repaired }) => [repaired, dsh.workspace]).sort())

  // The workbench's own context allows no other origin.
  const other = await context.browser().newPage({ locale: 'en-US' })
  const chat = new Chat(other)
  await chat.enter(dsh)
  const rows = other.getByRole('treeitem')
  await expect(rows.last()).toContainText('Ungrouped')
  const before = await rows.count()
  await rows.last().click()
  await expect.poll(() => rows.count()).toBeGreaterThan(before)
  await chat.shoot('ungrouped')
  await rows.nth(before).click()
  await expect(chat.flow).toContainText(/ by (screen|command|kept id)/)
  await other.close()

  for (const { title, repaired } of cases) {
    expect(await dsh.prompt(repaired, 'Are you back?'), title).toEqual({ kind: 'completed' })
    expect(lastConversation(dsh)[0]).toBe(`user: ${title}`)
  }
})
