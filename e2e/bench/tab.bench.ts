// Our tab in real DSH: opening it, beside DSH's own Trajectory tab, and following a session that goes on.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { chromium, type Page } from '@playwright/test'
import { pathOf } from '../../workers/engine/format/location.ts'
import { Chat } from '../dsh-tab/chat.ts'
import { makeLargeLog } from '../support/corpus/large-log.ts'
import { launchOptions } from '../support/rig/browser.ts'
import { Dsh } from '../support/rig/dsh.ts'
import { startModelServer } from '../support/rig/model-server.ts'
import { LARGE_MB } from './large-logs.ts'
import { interleave, printTable, type Row, SEED } from './measure.ts'

const OPENED_MB = [0.1, 2.5, 6]
const FOLLOWED_MB = [1, LARGE_MB]
const OUR_CARD = 'article[aria-posinset]'
const TRAJECTORY_ROW = '[data-scroll-ready] [data-trajectory-row-key]'
/** A user looks at a session for at least this long before choosing a tab. */
const LOOKING_MS = 1500

const model = await startModelServer()
const dsh = new Dsh(model)

function writeSession(mb: number) {
  const { bytes, header } = makeLargeLog({ mb, seed: `${SEED}/${mb}`, shape: 'v4', cwd: dsh.workspace })
  const path = join(dsh.sessionsFolder, ...pathOf(header))
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, bytes)
  return { sessionId: header.id, title: `${mb} MiB` }
}

/** Starts to wait for the paint that shows `text` in a match of `selector`, in DSH's page or in our tab. */
const watchFor = (page: Page, selector: string, text = '') =>
  page.evaluate(
    ([selector, text]) => {
      const now = () => performance.timeOrigin + performance.now()
      const { promise, resolve, reject } = Promise.withResolvers()
      setTimeout(reject, 120_000, new Error(`Nothing shows "${text}" in ${selector}`))
      function poll() {
        const root = document.querySelector('.forge-tab iframe')?.contentDocument ?? document
        if (![...root.querySelectorAll(selector)].some(({ textContent }) => textContent.includes(text)))
          return requestAnimationFrame(poll)
        setTimeout(() => resolve(now()))
      }
      addEventListener('click', () => (window.clickedAt = now()), { capture: true, once: true })
      window.shownAt = promise
      poll()
    },
    [selector, text],
  )

/** Always the first opening since the session was chosen, so that neither side has drawn it before. */
async function timeOpening(chat: Chat, title: string, tab: string, selector: string) {
  const { page } = chat
  await chat.open(title === OTHER.title ? sessions[1].title : OTHER.title)
  await chat.open(title)
  await sleep(LOOKING_MS)
  await watchFor(page, selector)
  await page.getByRole('tab', { name: tab }).click()
  const ms = await page.evaluate(async () => (await window.shownAt) - window.clickedAt)
  await page.getByRole('tab', { name: 'Chat' }).click()
  return ms
}

/** From the time that DSH gives the reply in its log, to the paint that shows its card. */
async function timeFollowing({ page }: Chat, sessionId: string) {
  const text = `Reply ${crypto.randomUUID().slice(0, 8)}`
  await watchFor(page, 'article[aria-label^=Assistant]', text)
  await dsh.send(sessionId, 'Go on', { text })
  const shownAt = await page.evaluate(() => window.shownAt)
  await dsh.waitForIdle(sessionId)
  const reply = (await dsh.events(sessionId, 2)).findLast(({ type }) => type === 'assistant/message')
  return shownAt - reply.time
}

const browser = await chromium.launch(launchOptions)
await dsh.installPlugin()
const sessions = [...OPENED_MB, ...FOLLOWED_MB].map(writeSession)
const [OTHER] = sessions
try {
  await dsh.start()
  for (const { sessionId, title } of sessions) await dsh.call('session.rename', { sessionId, title })
  const chat = new Chat(await browser.newPage({ locale: 'en-US' }))
  await chat.enter(dsh)

  const opening: Row[] = []
  for (const { title } of sessions.slice(0, OPENED_MB.length)) {
    const ours = () => timeOpening(chat, title, 'Message Forge', OUR_CARD)
    const peer = () => timeOpening(chat, title, 'Trajectory', TRAJECTORY_ROW)
    opening.push({ name: title, ...(await interleave({ ours, peer }, 3)), target: { ratio: 1 } })
  }
  printTable(`From the click on the tab to its painted rows (seed ${SEED})`, opening, 'Trajectory')

  const following: Row[] = []
  for (const { sessionId, title } of sessions.slice(OPENED_MB.length)) {
    await chat.open(title)
    await chat.openTab()
    await chat.iframe.locator(OUR_CARD).first().waitFor()
    // The first turn also wakes the session in DSH, which takes seconds for a large one.
    await timeFollowing(chat, sessionId)
    const { ours } = await interleave({ ours: () => timeFollowing(chat, sessionId) }, 3)
    following.push({ name: title, ours, target: { under: 100 } })
  }
  printTable('A new reply reaches the tab', following)
} finally {
  await browser.close()
  await dsh[Symbol.asyncDispose]()
  await model.close()
}
