// Opening Changes in real DSH, from the click until the first diff is in the page, beside `git diff` of the same files.
// FORGE_TURNS is the length of the long session. A click follows a pause, in which the page starts the dialog's iframe.
import assert from 'node:assert'
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { chromium } from '@playwright/test'
import { Chat } from '../dsh-tab/chat.ts'
import { bash, filesOf, GIT } from '../rollback/rollback.ts'
import { launchOptions } from '../support/rig/browser.ts'
import { Dsh } from '../support/rig/dsh.ts'
import { startModelServer } from '../support/rig/model-server.ts'
import { writeLongSession } from './long-session.ts'
import { interleave, printTable, type Row, time } from './measure.ts'

const TURNS = Number(process.env.FORGE_TURNS ?? 1000)
const FILES = 500
const NOTES = 50
const PAUSE_MS = 1500
const TEN = "sed -i '20s/compute/first/; 90s/compute/first/' src/?.ts"
const ALL = "sed -i '40s/compute/second/; 150s/compute/second/' src/*.ts"

const source = (file: number) =>
  Array.from({ length: 200 }, (_, line) => `export const value${line} = compute(${file}, ${line})\n`).join('')

/** In the page: clicks the last Changes button, and gives the time until a diff is shown, and how many files it lists. */
async function openChanges(wholeSession: boolean) {
  const iframe = () => document.querySelector<HTMLIFrameElement>('.forge-dialog iframe')?.contentDocument
  async function until(isDone: () => unknown) {
    do await new Promise(requestAnimationFrame)
    while (!isDone())
  }
  let start = performance.now()
  ;[...document.querySelectorAll<HTMLElement>('button[aria-label="Changes"]')].at(-1).click()
  await until(() => iframe()?.querySelector('.diff-view'))
  if (wholeSession) {
    const [choice, count] = [iframe().querySelector('select'), iframe().querySelector('h2').textContent]
    start = performance.now()
    choice.value = ''
    choice.dispatchEvent(new Event('change'))
    await until(() => iframe().querySelector('h2').textContent !== count)
  }
  const taken = performance.now() - start
  const listed = parseInt(iframe().querySelector('h2').textContent.replaceAll(',', ''))
  document.querySelector<HTMLDialogElement>('.forge-dialog').close()
  return { taken, listed }
}

const model = await startModelServer()
const browser = await chromium.launch(launchOptions)
try {
  await using dsh = new Dsh(model)
  await dsh.installPlugin()
  const files = filesOf(dsh)
  files.write(Object.fromEntries(Array.from({ length: FILES }, (_, file) => [join('src', `${file}.ts`), source(file)])))
  files.run(`git init -q; git add .; ${GIT} commit -qm start`)
  const longId = await writeLongSession(dsh, TURNS, (turn) =>
    turn <= 2 ? [TEN, ALL][turn - 1] : { [`notes/${turn % NOTES}.md`]: `${source(0)}${turn}\n` },
  )
  files.run('git checkout -q src')
  await dsh.start()
  const sessionId = await dsh.createSession()
  await dsh.call('session.rename', { sessionId, title: 'Short' })
  await dsh.call('session.rename', { sessionId: longId, title: 'Long' })
  const chat = new Chat(await browser.newPage())
  const rows: Row[] = []

  async function row(title: string, name: string, { files, under = 0, wholeSession = false, isCold = false }) {
    await (rows.length > 0 ? chat.page.goto(dsh.pageUrl) : chat.enter(dsh))
    await chat.open(title)
    await chat.button('Changes').last().waitFor()
    const samples = await interleave({
      async ours() {
        await sleep(PAUSE_MS)
        // This uses up the iframe that was started ahead.
        if (isCold) await chat.page.evaluate(openChanges, false)
        await chat.page.locator('button[aria-label="Changes"][aria-disabled="true"]').waitFor({ state: 'detached' })
        const { taken, listed } = await chat.page.evaluate(openChanges, wholeSession)
        assert.equal(listed, files)
        return taken
      },
      peer: () => time(() => execFileSync('git', ['diff'], { cwd: dsh.workspace, maxBuffer: 2 ** 28 })),
    })
    rows.push({ name, ours: samples.ours, peer: samples.peer, target: under ? { under } : undefined })
    await chat.page.goto('about:blank')
  }

  await dsh.prompt(sessionId, 'Ten', bash(TEN))
  await row('Short', 'A turn of 10 files', { files: 10, under: 200 })
  await row('Short', 'The same, with no iframe started ahead', { files: 10, isCold: true })
  await dsh.prompt(sessionId, 'All', bash(ALL))
  await row('Short', `A turn of ${FILES} files`, { files: FILES, under: 1000 })
  await row('Long', `The last turn of ${TURNS}`, { files: 1, under: 200 })
  await row('Long', `All ${TURNS} turns`, {
    files: FILES + Math.min(NOTES, TURNS - 2),
    under: 1000,
    wholeSession: true,
  })
  printTable('Opening Changes', rows, 'git diff')
} finally {
  await browser.close()
  await model.close()
}
