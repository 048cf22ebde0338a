// A folder of 1,000 sessions, of which one in fifty is damaged: searched by the command from cold, beside zstd and grep,
// and in All sessions inside DSH.
import assert from 'node:assert'
import { spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { chromium } from '@playwright/test'
import { pathOf } from '../../workers/engine/format/location.ts'
import { makeRng } from '../support/corpus/random.ts'
import { bytesOf } from '../support/corpus/storage.ts'
import { newV4Session } from '../support/corpus/v4-writer.ts'
import { Chat } from '../dsh-tab/chat.ts'
import { launchOptions } from '../support/rig/browser.ts'
import { Dsh } from '../support/rig/dsh.ts'
import { startModelServer } from '../support/rig/model-server.ts'
import { BUILT_CLI } from '../support/rig/paths.ts'
import { scratchFolder } from '../support/rig/scratch.ts'
import { timeInPage } from './in-browser.ts'
import { interleave, printTable, type Row, SEED, time } from './measure.ts'

const SESSIONS = 1000
/** From the list's first showing to the first key. */
const TIME_TO_TYPE_MS = 1000
const SIZES = { reasoningWords: 60, replyWords: 80, resultLines: 60 }
const WORDS = {
  'a rare word': 'zebrafish',
  'a common word': 'cache',
  'a common Chinese word': '缓存',
  // Every session has each few letters of it, so an index can rule out none.
  'a rare phrase of common words': '"test the cache the build"',
}

using scratch = scratchFolder('search')
const folder = join(scratch.path, 'sessions')
for (let at = 0; at < SESSIONS; at++) {
  const rng = makeRng(`${SEED}/${at}`)
  const writer = newV4Session(rng, SIZES)
  writer.header.cwd = `/home/user/project-${at % 20}`
  for (let turns = rng.int(1, 8); turns > 0; turns--) writer.turn({ calls: [rng.int(1, 2)] })
  if (at % 333 === 0) writer.inject({ kind: 'note' }, 'A Zebrafish, to test the cache the build needs.')
  const bytes = bytesOf({ ...writer, version: 4 })
  const path = pathOf(writer.header).join('/')
  mkdirSync(dirname(join(folder, path)), { recursive: true })
  writeFileSync(join(folder, path), at % 50 === 7 ? bytes.subarray(0, -9) : bytes)
}

const timeRun = (command: string, ...args: string[]) =>
  time(() => assert.equal(spawnSync(command, args, { maxBuffer: Infinity }).status, 0))
const hasZstd = spawnSync('zstd', ['--version']).status === 0
if (!hasZstd) console.log('\nThere is no zstd on the PATH, so the command is timed without its peer.')

const commandRows = []
for (const [name, text] of Object.entries(WORDS)) {
  // grep only counts, so that it is not slowed by printing rows of many kilobytes.
  const pipeline = ['-c', 'zstd -qdcr "$0" | grep -ciF "$1"', folder, text.replaceAll('"', '')]
  const { ours, peer } = await interleave(
    {
      ours: () => timeRun(process.execPath, BUILT_CLI, 'search', text, folder),
      ...(hasZstd && { peer: () => timeRun('sh', ...pipeline) }),
    },
    3,
  )
  commandRows.push({ name, ours, peer, target: peer && { ratio: 0.334 } })
}
printTable(`message-forge search in ${SESSIONS} sessions (seed ${SEED})`, commandRows, 'zstd and grep')

const model = await startModelServer()
await using dsh = new Dsh(model)
await dsh.installPlugin()
await dsh.start()
using profile = scratchFolder('profile')
await using context = await chromium.launchPersistentContext(profile.path, { ...launchOptions, locale: 'en-US' })
const [page] = context.pages()
page.setDefaultTimeout(300_000)
const chat = new Chat(page)
await chat.enter(dsh)
// Only now, so that DSH's own reading of them does not slow its start.
cpSync(folder, dsh.sessionsFolder, { recursive: true })

async function openAllSessions() {
  await chat.button('Import or repair').click()
  await chat.iframe.getByText(/sessions, \d+ damaged/).waitFor()
  return (await page.locator('.forge-iframe').elementHandle()).contentFrame()
}

async function timeSearch(iframe, text: string) {
  const box = iframe.getByRole('searchbox', { name: 'Search all sessions' })
  await box.fill('')
  return (await timeInPage(iframe, 'input', ['[aria-busy=false] mark'], () => box.fill(text)))[0]
}

const iframe = await openAllSessions()
const rows: Row[] = [{ name: 'The first search, which makes the index', ours: [await timeSearch(iframe, 'zebrafish')] }]
const searches = Object.entries(WORDS).map(([name, text]) => [name, () => timeSearch(iframe, text)])
for (const [name, ours] of Object.entries(await interleave(Object.fromEntries(searches))))
  rows.push({ name: `Warm, ${name}`, ours, target: { under: 200 } })
await page.reload()
const reopened = await openAllSessions()
await reopened.waitForTimeout(TIME_TO_TYPE_MS)
for (const [name, text] of Object.entries(WORDS))
  rows.push({ name: `Once after a reload, ${name}`, ours: [await timeSearch(reopened, text)] })
printTable(`From the last key to the hits, in All sessions with ${SESSIONS} sessions (seed ${SEED})`, rows)
await model.close()
