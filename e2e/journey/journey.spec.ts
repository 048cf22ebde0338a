// One conversation goes through every feature, so that each works on what the others have left.
import { readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import manifest from '../../package.json' with { type: 'json' }
import { bytesOf } from '../support/corpus/storage.ts'
import { lastConversation, namedSession, newSessionFrom } from '../dsh-tab/chat.ts'
import type { Dsh } from '../support/rig/dsh.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { SUMMARY } from '../support/rig/model-server.ts'
import { OLDEST_DSH, ROOT } from '../support/rig/paths.ts'
import { storedLog } from '../support/rig/stored-log.ts'
import { bash, filesOf } from '../rollback/rollback.ts'
import { KEY } from '../share/planted.ts'
import { Visitor } from './visitor.ts'

// DSH refuses a compaction that would not make the context smaller.
const PLAN = `The plan is to bake first. ${'Then we sell the bread. '.repeat(60)}`.trim()
const TOOL = ['call: bash', expect.stringMatching(/^tool: /)]

test.use({ actionTimeout: 30_000, viewport: { width: 1360, height: 900 } })
test.setTimeout(480_000)

const lastAnswer = async (dsh: Dsh, sessionId: string) =>
  (await dsh.events(sessionId)).findLast(({ type }) => type === 'command/done')?.data.text

function loseAnEvent(dsh: Dsh, sessionId: string) {
  const log = storedLog(dsh, sessionId)
  const lost = log.events.findLastIndex(({ type }) => type === 'step/start')
  writeFileSync(dsh.logPath(sessionId), bytesOf({ ...log, events: log.events.toSpliced(lost, 1) }))
}

for (const [locale, colorScheme, tag] of [
  ['en-US', 'light', ['@oldest']],
  ['zh-CN', 'dark', []],
]) {
  test.describe(locale, { tag }, () => {
    test.use({ locale, colorScheme })

    test('a conversation goes through every feature and stays healthy', async ({ stoppedDsh: dsh, page }) => {
      const user = new Visitor(page, locale)
      const { chat, tab, dialog, button } = user
      const files = filesOf(dsh)
      const prices = () => files.read('prices.txt')
      const willRun = (price: string, text: string) =>
        dsh.model.queue.push(bash(`echo ${price} >> prices.txt`), { text })
      files.write({ 'prices.txt': 'bread 2\n' })

      await test.step('the plugin is installed', async () => {
        const hasPluginsPage = dsh.release.version !== OLDEST_DSH.version
        if (!hasPluginsPage) await dsh.installPlugin()
        // That page runs pnpm, which must ask no questions.
        dsh.env = { PATH: [process.env.PATH, join(ROOT, 'node_modules/.bin')].join(delimiter), CI: 'true' }
        await dsh.start()
        await chat.enter(dsh)
        if (hasPluginsPage) await user.install()
      })

      await test.step('a failed turn is retried, fails again, and is continued', async () => {
        const id = await namedSession(dsh, 'Bakery')
        dsh.model.queue.push({ text: PLAN, chunk: PLAN.length })
        await dsh.prompt(id, 'Plan a bakery in Paris')
        await chat.open('Bakery')
        dsh.model.queue.push({ status: 400 }, { status: 400 }, { text: 'Call it Crumb.' })
        await user.send('Name it')
        await expect(button('Continue')).toBeVisible()
        await user.check('failed')
        await button('Retry').last().click()
        await expect(button('Previous attempt')).toBeVisible()
        await expect(chat.listed('Bakery')).toHaveCount(1)
        await button('Edit prompt').last().click()
        await expect(button('Continue')).toBeHidden()
        await button('Cancel').click()
        await button('Continue').click()
        await user.sees('Call it Crumb.', 3)
      })

      const tartId = await test.step('Retry and Edit prompt start from the files as they were', async () => {
        willRun('cake 5', 'Cake costs five.')
        await user.send('Price a cake')
        await user.sees('Cake costs five.', 4)
        willRun('cake 6', 'Cake costs six.')
        await button('Retry').last().click()
        await user.confirm('Roll back and retry', 'retry')
        await user.sees('Cake costs six.', 4)
        expect(prices()).toBe('bread 2\ncake 6\n')

        willRun('tart 4', 'Tart costs four.')
        await button('Edit prompt').last().click()
        await expect(chat.composer).toHaveDraft('Price a cake')
        await user.check('editing')
        await user.send('Price a tart')
        const id = await newSessionFrom(dsh, () => user.confirm('Roll back and send'))
        await user.sees('Tart costs four.', 4)
        expect(prices()).toBe('bread 2\ntart 4\n')
        return id
      })

      await test.step('the pager reaches and compares the attempts', async () => {
        await button('Previous attempt').last().click()
        await user.sees('Cake costs six.', 4)
        await button('Next attempt').last().click()
        await user.sees('Tart costs four.', 4)
        for (const [name, text] of [
          ['Compare attempts', 'Cake costs'],
          ['Compare files', 'tart 4'],
        ]) {
          await button(name).last().click()
          await expect(dialog.getByRole('main')).toContainText(text)
          await user.check(name)
          await page.keyboard.press('Escape')
        }
        await expect(chat.listed('Bakery')).toHaveCount(1)
      })

      const opening = (name: string) => [
        ...['user: Plan a bakery in Lyon', `assistant: ${PLAN}`, 'user: Name it'],
        ...['user: Continue from where you left off', `assistant: Call it ${name}.`],
      ]
      await test.step('Retry keeps an edit that was made in place, while a note waited for the model', async () => {
        await dsh.command(tartId, '/permission danger-full-access')
        await chat.openTab()
        await user.editCard('Plan a bakery in Paris', 'Plan a bakery in Lyon')
        await user.check('staged')
        await button('Review', tab).click()
        await expect(tab.getByRole('dialog')).toContainText('Lyon')
        await user.check('review')
        await button('Apply', tab.getByRole('dialog')).click()
        await expect(button('Revert', tab)).toBeVisible()
        await user.check('applied')
        await user.toChat()
        await expect(page.locator('.forge-edited')).toHaveCount(1)
        await user.check('marked')

        willRun('tart 3', 'Tart costs three.')
        await button('Retry').last().click()
        await user.confirm('Roll back and retry')
        await user.sees('Tart costs three.', 4)
        expect(lastConversation(dsh)).toEqual([...opening('Crumb'), 'user: Price a tart', ...TOOL])
        expect(prices()).toBe('bread 2\ntart 3\n')
      })

      await test.step('a branch with an edited reply can undo the turns that it inherits', async () => {
        await chat.openTab()
        await user.editCard('Call it Crumb.', 'Call it Levain.')
        await newSessionFrom(dsh, () => button('Apply', tab).click())
        await user.sees('Call it Levain.', 4)
        await user.check('branch')

        files.write({ 'notes.txt': 'mine\n' })
        const undoLast = async (screen?: string) => {
          await button('Undo').last().click()
          await user.confirm('Roll back', screen)
          await expect(chat.composer).toHaveDraft('Price a tart')
          await expect(button('Undo rollback')).toBeVisible()
          expect([prices(), files.read('notes.txt')]).toEqual(['bread 2\n', 'mine\n'])
        }
        await undoLast('undo')
        await user.check('undone')
        await button('Undo rollback').click()
        await user.confirm('Bring back', 'bring-back')
        await user.sees('Tart costs three.', 4)
        expect(prices()).toBe('bread 2\ntart 3\n')

        const undoneId = await newSessionFrom(dsh, undoLast)
        await user.command('/rollback-undo')
        await user.sees('Tart costs three.', 4)
        expect(prices()).toBe('bread 2\ntart 3\n')
        await expect.poll(() => lastAnswer(dsh, undoneId)).toBe(user.named('Brought back the chat and 1 file.').name)
        await undoLast()
      })

      const kept = await test.step('Retry after Undo, then a draft, then /compact', async () => {
        await chat.composer.fill('')
        dsh.model.queue.push({ text: 'Call it Miette.' })
        const id = await newSessionFrom(dsh, () => button('Retry').last().click())
        await user.sees('Call it Miette.', 3)
        expect(lastConversation(dsh)).toEqual(opening('Miette').slice(0, -1))

        await chat.openTab()
        await user.follow('Drafts')
        await button('New draft', tab).click()
        await user.field('Prompt (optional)').fill('Who bakes?')
        await user.field('Reply').fill('Nobody yet.')
        await user.check('drafts')
        await button('Inject', tab).click()
        await expect(user.card('Nobody yet.')).toBeVisible()
        await user.toChat()
        await user.sees('Nobody yet.', 4)
        await button('Undo').last().click()
        await expect(button('Roll back', dialog)).toBeEnabled()
        await expect(dialog.getByRole('main')).not.toContainText(user.named('Files cannot be restored.').name)
        await user.check('undo-draft')
        await page.keyboard.press('Escape')

        await user.command('/compact')
        await expect.poll(async () => JSON.stringify(await dsh.events(id))).toContain(SUMMARY)
        await dsh.waitForIdle(id)
        dsh.model.queue.push({ text: 'Deployed.' })
        await user.send(`Deploy with ${KEY}`)
        await user.sees('Deployed.', 5)
        await user.check('compacted')
        return id
      })
      const conversation = [...lastConversation(dsh), 'assistant: Deployed.']
      expect(conversation.join()).toContain(SUMMARY)

      const imported =
        await test.step('the shared page has no secret and nothing edited out, and imports', async () => {
          await chat.openTab()
          await user.follow('History')
          await expect(tab.getByRole('heading', user.named('Injected drafts'))).toBeVisible()
          await user.check('history')
          await user.follow('Share')
          await expect(tab.getByRole('region', user.named('Preview'))).toContainText('Deploy with [masked-key-1]')
          await user.check('share')
          const [download] = await Promise.all([page.waitForEvent('download'), button('Download', tab).click()])
          const buffer = readFileSync(await download.path())
          expect(String(buffer)).toContain('Lyon')
          for (const gone of [KEY, 'Paris', 'Crumb', 'Price a']) expect(String(buffer)).not.toContain(gone)

          await user.follow('All sessions')
          await user.follow('Status')
          await expect(tab.getByRole('main')).toContainText(manifest.version)
          await user.check('status')
          await user.follow('Sessions')
          await user.follow('Import a file')
          await expect(tab.locator('input[type=file]').first()).toBeAttached()
          await user.check('library')
          const name = download.suggestedFilename()
          await tab.locator('input[type=file]').first().setInputFiles({ name, buffer, mimeType: 'text/html' })
          await user.follow('Continue in DSH')
          await expect(button('Open as a new session', tab)).toBeEnabled()
          await user.check('import')
          const id = await newSessionFrom(dsh, () => button('Open as a new session', tab).click())
          await user.sees('Deploy with [masked-key-1]', 5)
          await user.check('imported')
          return id
        })

      const repaired = await test.step('after a restart, the damaged session is repaired', async () => {
        await dsh.stop()
        loseAnEvent(dsh, kept)
        await dsh.start()
        await expect(dsh.events(kept)).rejects.toThrow()
        const titles = (await dsh.sessions())
          .filter(({ blank }) => !blank)
          .map(({ projections }) => projections?.values.title)
        expect(new Set(titles), 'a branch that has run no turn keeps its title').toEqual(new Set(['Bakery']))
        await page.reload()
        await chat.openTab()
        await user.follow('All sessions')
        await expect(button('Repair and open', tab)).toHaveCount(1)
        await user.check('sessions')
        await tab.getByRole('listitem').filter({ hasText: KEY }).getByRole('link').click()
        await expect(tab.getByRole('combobox')).toBeVisible()
        await user.check('report')
        const id = await newSessionFrom(dsh, () => button('Repair and open', tab).click())
        // DSH's chat shows only the start of a key.
        await user.sees(`Deploy with ${KEY.slice(0, 6)}`, 5)
        await button('Import or repair').click()
        await expect(dialog.getByRole('listitem').first()).toContainText('Bakery')
        await user.check('sidebar-dialog')
        return id
      })

      expect(dsh.output).not.toContain('message-forge:')
      await page.close()
      await expectHealthy(dsh, {
        [repaired]: conversation,
        [imported]: conversation.map((line) => line.replace(KEY, '[masked-key-1]')),
      })
    })
  })
}
