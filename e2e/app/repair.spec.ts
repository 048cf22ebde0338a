import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { makeLargeLog, withDamagedFrame } from '../support/corpus/large-log.ts'
import { atVersion, countThroughTurn } from '../support/corpus/log.ts'
import { bytesOf } from '../support/corpus/storage.ts'
import { faultsOf, judgeBytes, readRows } from '../support/judge/judge.ts'
import { failing, sessionWith } from '../verdict/stuck-logs.ts'
import { conversation } from './conversation.ts'
import { healthySample } from './sample-log.ts'
import { corpusLog, damagedLog, expect, fileOf, test } from './workbench.ts'

test('the sample is repaired with the network off, and DSH continues it', async ({
  workbench,
  page,
  context,
  stoppedDsh: dsh,
  model,
}) => {
  await workbench.waitUntilCached()
  await context.setOffline(true)
  await page.reload()
  await workbench.button('Try a damaged sample').click()
  await page.getByRole('link', { name: 'Review and repair' }).click()
  await page.getByText('Options').click()
  await page.getByLabel('Working directory').fill(dsh.workspace)
  const { name, bytes } = await workbench.download('Download repaired log')

  const place = await workbench.placement()
  expect(place.at(-1)).toBe(name)
  const path = join(dsh.home, ...place)
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, bytes)
  await dsh.start()

  const sessionId = place.at(-2)
  expect(sessionId).toMatch(/^session-repaired-/)
  expect(await dsh.prompt(sessionId, 'Are you back?')).toEqual({ kind: 'completed' })
  const sent = JSON.stringify(model.lastChat().messages)
  for (const words of ['once per line', 'Do refunds have', 'Fixed: totals', 'Are you back?'])
    expect(sent).toContain(words)
})

test('the report explains each finding and links to its card', async ({ workbench, page }) => {
  await workbench.open(damagedLog())
  await workbench.toReport()
  await expect(page.getByRole('heading', { name: /problems found/ })).toBeVisible()
  const zeros = page.locator('section', { hasText: 'bytes are zeros' })
  await expect(zeros).toContainText(
    /Cause.*lost power.*DSH shows.*invalid frame magic at byte \d+.*Repair.*Skips.*Lost.*Any rows/,
  )
  await page
    .getByRole('figure')
    .getByRole('button', { name: /bytes are zeros/ })
    .click()
  await expect(zeros).toBeFocused()
  const report = JSON.parse((await workbench.download('Save this report as JSON')).bytes)
  expect(report.findingCounts).toMatchObject({ 'zero-fill': 1, 'frame-recovered': 1 })

  await page
    .locator('section', { hasText: 'survives only in the queue' })
    .getByRole('link', { name: 'Show card' })
    .click()
  await expect(workbench.selected).toContainText('added by repair')
  await expect(workbench.cards.filter({ hasText: /Do refunds have.*added by repair/ })).toBeInViewport()
  await expect(workbench.selected).toBeInViewport()
})

test('options change the download and its instructions, and a bad one is refused', async ({ workbench, page }) => {
  const log = healthySample()
  await workbench.open(fileOf('session.jsonl.zstd', bytesOf(log).subarray(0, -9)))
  await workbench.toReport()
  await workbench.download('Download repaired log')
  await page.getByText('Options').click()
  await page.getByLabel('Working directory').fill('my/project')
  await expect(page.getByText('Now put it in place')).toBeHidden()
  await workbench.button('Download repaired log').click()
  await expect(page.getByRole('alert')).toContainText('"my/project" is not an absolute path')

  await page.getByLabel('Working directory').fill('/srv/项目')
  await page.getByLabel('Agent preset').fill('ptc')
  await page.getByLabel('Keep the session id').check()
  const { bytes } = await workbench.download('Download repaired log')
  expect(readRows(bytes).header).toMatchObject({ id: log.header.id, cwd: '/srv/项目', agentPreset: 'ptc' })
  expect(await workbench.placement()).toEqual(['sessions', '--srv-~9879~76EE--', log.header.id, 'session.jsonl.zstd'])
  await expect(page.getByText(/add \.bak to its name/)).toBeVisible()
})

test('Cancel stops a repair, and the log stays open for another', async ({ workbench, page }) => {
  // The first repair starts only as it is cancelled, so that it cannot finish first.
  await page.addInitScript(() => {
    window.Worker = class extends Worker {
      postMessage(message, transfer) {
        const call = message.path?.[0]
        if (call === 'repair' && !window.held) return void (window.held = [message, transfer])
        if (call === 'stopWrite') {
          this.addEventListener('message', ({ data }) => data.id === window.held[0].id && (window.answer = data))
          super.postMessage(...window.held)
        }
        super.postMessage(message, transfer)
      }
    }
  })
  await page.reload()
  await workbench.open(fileOf('session.jsonl.zstd', withDamagedFrame(makeLargeLog({ mb: 6 }).bytes)))
  await workbench.toReport()
  await workbench.button('Download repaired log').click()
  await page.waitForFunction(() => window.held)
  await workbench.button('Cancel').click()
  await expect.poll(() => page.evaluate(() => window.answer?.value.value.name)).toBe('AbortError')
  await expect(page.getByRole('alert')).toBeHidden()
  const { bytes } = await workbench.download('Download repaired log')
  expect(faultsOf(await judgeBytes(bytes, 'session.jsonl.zstd'))).toEqual([])
})

test('a later format is repaired in its own version', async ({ workbench }) => {
  await workbench.open(corpusLog('twoWritersDiverge', 3))
  await workbench.toReport()
  const { name, bytes } = await workbench.download('Download repaired log')
  expect(name).toBe('session.v3.jsonl.zstd')
  expect(faultsOf(await judgeBytes(bytes, name))).toEqual([])
})

test('an unknown format is shown and never rewritten', async ({ workbench, page }) => {
  await workbench.open(corpusLog('futureVersion', 4))
  await workbench.toReport()
  await expect(page.getByRole('heading', { name: 'This format version is unknown' })).toBeVisible()
  await expect(workbench.button(/^Download/)).toHaveCount(0)
})

test('an overflow is quoted and leads to trimming, and any other lasting error to its card', async ({
  workbench,
  page,
}) => {
  const long = conversation('Long', [['Read it', { calls: [['read', {}, 'jar '.repeat(5000)]] }, { says: 'Read.' }]])
  const overflow = { message: 'The maximum context length is 9 tokens', code: 'CONTEXT_WINDOW_EXCEEDED' }
  await workbench.open(fileOf('session.jsonl.zstd', bytesOf(failing(long, overflow, overflow))))
  await page.getByRole('link', { name: 'See what to do' }).click()
  await expect(page.getByText(overflow.message)).toBeVisible()
  await page.getByRole('link', { name: 'Trim the largest cards' }).click()
  await expect(page.locator('article[aria-posinset="1"]')).toContainText('jar jar')

  await workbench.toLibrary()
  const refusal = { message: 'Content Exists Risk', code: 'INVALID_REQUEST' }
  await workbench.open(fileOf('session.v4.jsonl.zstd', bytesOf(failing(sessionWith(undefined, 4), refusal, refusal))))
  await workbench.toReport()
  await page.getByRole('link', { name: 'Go to where it began' }).click()
  await expect(workbench.selected).toContainText('Go on (3)')
})

test('a dropped log gets its lost turns from a file that is added to the repair', async ({ workbench, page }) => {
  const old = conversation(
    'Upgraded',
    ['One', 'Two'].map((prompt) => [prompt, { says: 'Done.' }]),
  )
  const log = atVersion(old, 4)
  await workbench.open(
    fileOf('session.v4.jsonl.zstd', bytesOf({ ...log, events: log.events.slice(countThroughTurn(log.events, 1)) })),
  )
  await workbench.toReport()
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), workbench.button('Add another file').click()])
  await chooser.setFiles(fileOf('session.jsonl.zstd', bytesOf(old)))
  const { name, bytes } = await workbench.download('Download repaired log')
  await expect(page.getByText('2 messages came back from session.jsonl.zstd.')).toBeVisible()
  const { context } = await judgeBytes(bytes, name, { texts: true })
  expect(context.filter(({ source }) => source === 'user').map(({ text }) => text)).toEqual(['One', 'Two'])
})
