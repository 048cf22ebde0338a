// A sessions folder of 1,000 sessions, of which one in fifty is damaged: checked by the command and in the workbench.
import { join } from 'node:path'
import { pathOf } from '../../workers/engine/format/location.ts'
import { makeRng } from '../support/corpus/random.ts'
import { bytesOf, rowsOf, zframe } from '../support/corpus/storage.ts'
import { newV4Session } from '../support/corpus/v4-writer.ts'
import { offerFolder, type Tree, writeTree } from '../folder/picker.ts'
import { scratchFolder } from '../support/rig/scratch.ts'
import { interleave, printTable, SEED, time } from './measure.ts'
import { commandRows, inWorkbench, timeCommand } from './timed-run.ts'

const SESSIONS = 1000

const tree: Tree = {}
for (let at = 0; at < SESSIONS; at++) {
  const rng = makeRng(`${SEED}/${at}`)
  const writer = newV4Session(rng)
  writer.header.cwd = `/home/user/project-${at % 20}`
  for (let turns = rng.int(1, 8); turns > 0; turns--) writer.turn({ calls: [rng.int(1, 2)] })
  const log = { header: writer.header, events: writer.events, version: 4 }
  tree[pathOf(log.header).join('/')] = (at % 50 ? bytesOf(log) : zframe(rowsOf(log))).toString('base64')
}
using scratch = scratchFolder('folder')
const sessions = join(scratch.path, 'sessions')
writeTree(sessions, tree)

const inBrowser = () =>
  inWorkbench(async (page, progressSteps) => {
    const click = (name: string | RegExp) => page.getByRole('button', { name }).click()
    await offerFolder(page, tree)
    await page.getByRole('link', { name: 'Sessions folder' }).click()
    const check = await time(() =>
      click('Open the sessions folder').then(() => page.getByRole('button', { name: 'Repair all' }).waitFor()),
    )
    await click('Repair all')
    await page.getByLabel('DSH is stopped').check()
    const repair = await time(() => click('Repair 20 files').then(() => page.getByText('No problems found').waitFor()))
    return { check, repair, steps: await progressSteps() }
  })

const { command, browser } = await interleave(
  { command: () => timeCommand(['check', sessions], 1), browser: inBrowser },
  3,
)
printTable(`A folder of ${SESSIONS} sessions (seed ${SEED})`, [
  ...commandRows('Command, check', command),
  { name: 'Workbench, check', ours: browser.map(({ check }) => check) },
  { name: 'Workbench, repair 20 and check again', ours: browser.map(({ repair }) => repair) },
  { name: 'Workbench, progress shown', ours: browser.map(({ steps }) => steps), unit: 'times' },
])
