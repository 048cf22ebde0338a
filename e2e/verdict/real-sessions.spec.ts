// What the real DSH writes is never called damaged, and keeps its meaning when it is renumbered.
import { globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { indexLog, repairLog, startEngine } from '../../workers/engine/index.ts'
import { rewriteEvents } from '../../workers/engine/rewrite/rewrite-events.ts'
import { Chat, IMAGE, namedSession, newSessionFrom } from '../dsh-tab/chat.ts'
import { current } from '../support/judge/dsh-packages.ts'
import { faultsOf, judgeBytes, readEvents } from '../support/judge/judge.ts'
import { changedDsh } from '../support/rig/changed-dsh.ts'
import type { Dsh } from '../support/rig/dsh.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { storedLog } from '../support/rig/stored-log.ts'
import { allOf, insertAfter, renumber } from '../support/corpus/edits.ts'
import { bytesOf, fileName } from '../support/corpus/storage.ts'

const DONE = { text: 'Done. '.repeat(300), chunk: 2000 }
const WORKFLOW = { script: "return await agent('Count')", meta: { name: 'count', description: 'Counts.' } }
const CALLS = [
  ['todo_write', { todos: [{ content: 'Try it all', status: 'in_progress' }] }],
  ['bash', { description: 'Wait', command: 'sleep 0.2', run_in_background: true }],
  ['write', { file_path: 'out.txt', content: 'out\n' }],
  ['present', { files: [{ path: 'out.txt' }] }],
  ['schedule_create', { title: 'Later', prompt: 'Look again', after_seconds: 9000 }],
  ['subagent', { description: 'Helper', prompt: 'Help' }],
  ['subagent_fork', { description: 'Twin', prompt: 'Go on' }],
  ['workflow', WORKFLOW],
  ['working_directory', { cd: 'api' }],
  ['create_goal', { objective: 'Finish', max_goal_rounds: 1 }],
]
const EXPECTED_TYPES = `todo/write job/registered job/settled deliverables/presented workspace/changes subagent/catalog
  subagent/descriptor tool-workflow/agent-end working-directory/change goal/change plan/mode compaction/summary
  command/done tool/ptc-dispatch session/end-seed assistant/attempt`.split(/\s+/)

const allAreIdle = (dsh: Dsh) =>
  expect.poll(async () => (await dsh.sessions()).some(({ running }) => running), { timeout: 60_000 }).toBe(false)

async function useEveryFeature(dsh: Dsh) {
  mkdirSync(join(dsh.workspace, 'api'))
  const [sessionId, coded] = [await dsh.createSession(), await dsh.createSession()]
  await dsh.call('agentPreset.select', { sessionId: coded, agentPreset: 'ptc' })
  const code = "return await tools.glob({ pattern: '*' })"
  await dsh.prompt(coded, 'Use code', { tools: [['run_code', { code, description: 'List' }]] }, DONE)
  await dsh.prompt(coded, 'Fail', { status: 400 })

  const mention = current('dsh-session-reference').formatSessionReferenceMention({ sessionId: coded, label: 'coded' })
  await dsh.prompt(sessionId, `See ${mention}`, DONE)
  await dsh.call('session.prompt', { sessionId, mode: 'queue', content: [IMAGE, { type: 'text', text: 'Look' }] })
  await dsh.prompt(sessionId, 'Do it all', { tools: CALLS }, DONE)
  await allAreIdle(dsh)
  await dsh.command(sessionId, '/plan')
  const { sessionId: forkId } = await dsh.call('session.fork', { sessionId })
  await dsh.prompt(forkId, 'In the fork', DONE)
  await dsh.command(forkId, '/compact')
  await dsh.prompt((await dsh.call('session.fork', { sessionId: forkId })).sessionId, 'In its fork', DONE)
  await allAreIdle(dsh)
}

test("sessions that use DSH's features are healthy, and every reference follows a renumbering", async ({ dsh }) => {
  await useEveryFeature(dsh)
  await dsh.stop()
  await startEngine()
  const seen = []
  for (const path of globSync(join(dsh.sessionsFolder, '*/*/session*.zstd'))) {
    const bytes = readFileSync(path)
    const { header, events } = readEvents(bytes)
    seen.push(...events.flatMap(({ type, data }) => [type, data.source?.kind]))
    expect((await indexLog(new Blob([bytes]))).value.summary.findings, path).toEqual([])
    const repaired = await repairLog(new Blob([bytes]), { keepId: true })
    expect(readEvents(await repaired.value.file.bytes())).toEqual({ header, events })

    const gone = events.find(({ type }) => type === 'sandbox/mode')
    const withoutIt = { segment: (entries) => entries.filter(({ origin }) => origin !== gone.seq) }
    const shifted = rewriteEvents(header, events, { makeTransforms: () => [withoutIt] })
    expect(shifted.events).toEqual(renumber(events.filter((event) => event !== gone)))
    const stored = bytesOf({ ...shifted, version: header.version })
    expect(faultsOf(await judgeBytes(stored, fileName(header.version)))).toEqual([])
  }
  expect([...EXPECTED_TYPES, 'session-reference'].filter((type) => !seen.includes(type))).toEqual([])
})

test.describe('after an update of DSH that adds an event type', () => {
  test.use({ withPlugin: true, viewport: { width: 1440, height: 900 } })

  test('a session with that event stops being damaged, and keeps the event as it is', async ({ dsh, page }) => {
    const LIST = 'const KNOWN_SESSION_EVENT_TYPES = new Set(['
    using later = changedDsh(['dsh-session/lib/index.js', LIST, `${LIST}"bookmark/set",`])
    const ids = []
    for (const title of ['Plain', 'Marked', 'Broken']) {
      ids.push(await namedSession(dsh, title))
      await dsh.prompt(ids.at(-1), 'Hello')
    }
    await dsh.stop()
    for (const id of ids.slice(1)) {
      const stored = storedLog(dsh, id)
      const log = insertAfter(stored, allOf(stored, 'step/end')[0], { type: 'bookmark/set', data: {} })
      if (id === ids[2]) log.events.splice(allOf(log, 'step/end')[0].seq, 1)
      writeFileSync(dsh.logPath(id), bytesOf(log))
    }

    const chat = new Chat(page)
    const { iframe } = chat
    const row = (text: string) => iframe.getByRole('listitem').filter({ hasText: text })
    async function openAllSessions() {
      await chat.open('Plain')
      await chat.openTab()
      await iframe.getByRole('link', { name: 'All sessions' }).click()
    }
    await dsh.start()
    await chat.enter(dsh)
    await openAllSessions()
    await expect(row('Marked')).toContainText('Damaged')

    dsh.release = later
    await dsh.restart()
    await page.goto(dsh.pageUrl)
    await openAllSessions()
    await expect(row('Marked')).toContainText('No problems found')
    await chat.open('Marked')
    await chat.openTab()
    await expect(iframe.getByText('No problems found')).toBeVisible()

    // The tab's worker makes the repair, and the Host checks it.
    await iframe.getByRole('link', { name: 'All sessions' }).click()
    const repaired = await newSessionFrom(dsh, () =>
      row('Broken').getByRole('button', { name: 'Repair and open' }).click(),
    )
    await dsh.stop()
    const [bookmark] = allOf(storedLog(dsh, repaired), 'bookmark/set')
    expect(Object.keys(bookmark)).toEqual(['type', 'seq', 'time', 'data'])
  })
})
