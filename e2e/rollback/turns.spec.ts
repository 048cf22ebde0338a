// Every turn has Undo, a running one blocks it, and the workspace holds one attempt's files.
import { archived, callHost, lastConversation } from '../dsh-tab/chat.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { bash, buttonOf, childrenOf, composerOf, dialogOf, openProject, projectIn, tool, waitFor } from './rollback.ts'

test.use({ withPlugin: true, actionTimeout: 30_000 })
test.describe.configure({ timeout: 300_000 })

test('a running turn blocks Undo and Retry, and two attempts never mix unasked', async ({ dsh, dshPage: page }) => {
  const project = await projectIn(dsh, 'Tries', { '.gitignore': 'flags/\n', 'flags/.keep': '' })
  const { sessionId } = project
  const dialog = dialogOf(page)
  const made = () => project.run('ls | grep made || true').trim()
  const showsAttempt = (place: string) => expect(page.getByText(place, { exact: true })).toBeVisible()
  await project.prompt('Hello')
  // Each run makes another file.
  await project.prompt('Make', bash('touch flags/run-$RANDOM$RANDOM; touch made-$(ls flags | grep -c run)'))
  await openProject(page, 'Tries')

  await test.step('while a later turn runs', async () => {
    await dsh.send(sessionId, 'Wait', bash(waitFor('go')))
    await expect(buttonOf(page, 'Undo')).toHaveCount(3)
    await buttonOf(page, 'Undo').nth(1).click()
    await expect(dialog.getByRole('alert')).toHaveText([/^Something is running/])
    await buttonOf(dialog, 'Chat only').click()
    await expect(buttonOf(dialog, 'Roll back')).toBeDisabled()
    await buttonOf(dialog, 'Cancel').click()
    await buttonOf(page, 'Retry').nth(1).click()
    await expect(page.getByText('Something is running in this workspace: Tries.')).toBeVisible()
    expect(await childrenOf(dsh, sessionId)).toEqual([])
    project.write({ 'flags/go': '' })
    await dsh.waitForIdle(sessionId)
  })

  async function retry(place: string, file: string) {
    await buttonOf(page, 'Retry').nth(1).click()
    await buttonOf(dialog, 'Roll back and retry').click()
    await showsAttempt(place)
    await expect.poll(made).toBe(file)
  }
  await test.step("/rollback-undo shows that the retry's files go", async () => {
    await retry('2/2', 'made-2')
    await composerOf(page).fill('/rollback-undo')
    await expect(page.getByRole('option', { name: /rollback-undo/ })).toBeVisible()
    await composerOf(page).press('Enter')
    await expect(dialog.getByRole('alert')).toContainText("another attempt's changes")
    await buttonOf(dialog, 'Bring back').click()
    await showsAttempt('1/2')
    expect(made()).toBe('made-1')
  })

  await test.step('Retry from an attempt whose files are not in the workspace', async () => {
    await page.getByRole('button', { name: /^Next/ }).click()
    await showsAttempt('2/2')
    await expect(page.getByText("The workspace holds another attempt's files.")).toBeVisible()
    await composerOf(page).fill('Go on here')
    await composerOf(page).press('Enter')
    await expect(buttonOf(dialog, 'Use these files')).toBeEnabled()
    await buttonOf(dialog, 'Cancel').click()
    await expect(composerOf(page), 'a prompt waits for the choice').toHaveDraft('Go on here')
    expect(JSON.stringify(dsh.model.requests)).not.toContain('Go on here')
    await composerOf(page).fill('')
    await retry('3/3', 'made-3')
  })

  await test.step('Keep this attempt', async () => {
    await page.getByRole('button', { name: /^Previous/ }).click()
    await showsAttempt('2/3')
    await buttonOf(page, 'Keep this attempt').click()
    await buttonOf(dialog, 'Use these files').click()
    await expect(buttonOf(page, 'Keep this attempt')).toHaveCount(0)
    await expect.poll(() => archived(dsh)).toHaveLength(2)
    expect(made()).toBe('made-2')
  })

  await test.step('New Session does not reuse the empty branch of an undone first prompt', async () => {
    await buttonOf(page, 'Undo').first().click()
    await buttonOf(dialog, 'Roll back').click()
    await expect(composerOf(page)).toHaveDraft('Hello')
    const [{ chat }] = (await callHost(dsh, 'history.list', { limit: 1 })).items
    await page
      .getByRole('button', { name: /^New session$/i })
      .first()
      .click()
    await expect(page.getByRole('treeitem', { selected: true })).toContainText('New Session')
    await expect(page.getByText('You said: Hello')).toBeHidden()
    await expect(composerOf(page)).toHaveDraft('')
    await composerOf(page).fill('Another task')
    await composerOf(page).press('Enter')
    await expect(page.getByText('You said: Another task').first()).toBeVisible()
    await expect(page.getByRole('group', { name: 'Attempts' })).toHaveCount(0)
    expect(JSON.stringify(await dsh.events(chat.to))).not.toContain('Another task')
  })
  expect(dsh.output).not.toContain('message-forge:')
  await page.close()
  await expectHealthy(dsh, { [(await project.undo('Hello')).open]: [] })
})

test('each round of a goal has Undo, and Continue resumes the goal', async ({ dsh, dshPage: page }) => {
  const project = await projectIn(dsh, 'Goal', { a: '1', b: '1', c: '1', d: '1' })
  const { sessionId } = project
  const rounds = async () =>
    (await dsh.events(sessionId)).filter(
      ({ type, data }) => type === 'user/message' && data.source.kind === 'goal' && data.source.round > 0,
    )
  // Each round deletes a file, and then the server fails.
  dsh.model.queue.push(bash('rm a'), { status: 400 }, bash('rm b'), { status: 400 })
  await dsh.command(sessionId, '/goal Clean up')
  await expect.poll(() => project.exists('a')).toBe(false)
  await openProject(page, 'Goal')
  await buttonOf(page, 'Continue').click()
  await expect.poll(() => project.exists('b')).toBe(false)
  await expect(buttonOf(page, 'Undo')).toHaveCount(2)
  expect(await rounds()).toHaveLength(2)
  await expect(buttonOf(page, 'Continue')).toBeVisible()

  await buttonOf(page, 'Undo').last().click()
  await buttonOf(dialogOf(page), 'Roll back').click()
  await expect(page.getByText('Rolled back the chat and 1 file.')).toBeVisible()
  await expect(composerOf(page)).toHaveDraft('')
  expect(Object.keys(project.tree())).toEqual(['b', 'c', 'd'])
  await buttonOf(page, 'Undo').click()
  await buttonOf(dialogOf(page), 'Roll back').click()
  await expect.poll(() => project.exists('a')).toBe(true)
  await expect(page.locator('.forge-dialog')).toHaveCount(0)
  const [{ chat }] = (await callHost(dsh, 'history.list', { limit: 1 })).items
  await page.close()
  await expectHealthy(dsh, { [chat.to]: [] })
})

test('a turn that a schedule started has Undo', async ({ dsh, dshPage: page }) => {
  const project = await projectIn(dsh, 'Later', { a: '1', b: '1' })
  const schedule = tool('schedule_create', { title: 'Tidy', prompt: 'Tidy up', after_seconds: 2 })
  dsh.model.queue.push(schedule, { text: 'Set.' }, bash('rm a'), { text: 'Tidied.' })
  await dsh.send(project.sessionId, 'Remind me')
  await expect.poll(() => project.exists('a'), { timeout: 30_000 }).toBe(false)
  await dsh.waitForIdle(project.sessionId)
  await openProject(page, 'Later')
  await expect(buttonOf(page, 'Undo')).toHaveCount(2)
  await buttonOf(page, 'Undo').last().click()
  await buttonOf(dialogOf(page), 'Roll back').click()
  await expect(page.getByText('Rolled back the chat and 1 file.')).toBeVisible()
  await expect(composerOf(page)).toHaveDraft('')
  expect(Object.keys(project.tree())).toEqual(['a', 'b'])
  const [{ chat }] = (await callHost(dsh, 'history.list', { limit: 1 })).items
  const scheduled = lastConversation(dsh)
  await page.close()
  await expectHealthy(dsh, { [chat.to]: scheduled.slice(0, scheduled.indexOf('assistant: Set.') + 1) })
})
