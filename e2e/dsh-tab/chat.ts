// DSH's page and our Host, as the specs of this folder drive them.
import { join } from 'node:path'
import { expect, type Page } from '@playwright/test'
import type { Dsh } from '../support/rig/dsh.ts'
import { conversationOf } from '../support/rig/model-request.ts'

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='
export const IMAGE = { type: 'image', mediaType: 'image/png', name: 'pixel.png', data: PIXEL }
export const PROVIDER = 'deepseek-official'

/** Call before the first start. */
export function addModels(dsh: Dsh) {
  const seeing = (id: string) => ({ id, name: id, inputModalities: ['text', 'image'] })
  const models = [
    seeing('deepseek-v4-flash'),
    seeing('second'),
    { id: 'blind', name: 'blind', inputModalities: ['text'] },
  ]
  const byDefault = { provider: PROVIDER, model: models[0].id }
  dsh.configure({ id: 'llm-deepseek', config: { models } }, { id: 'agent-default-model', config: byDefault })
}

export const askHost = (dsh: Dsh, name: string, request = {}) => dsh.call(name, request, '/message-forge-rpc')

export async function callHost(dsh: Dsh, name: string, request = {}) {
  const answer = await askHost(dsh, name, request)
  expect(answer.refusal).toBeUndefined()
  return answer.value
}

export async function namedSession(dsh: Dsh, title: string) {
  const sessionId = await dsh.createSession()
  await dsh.call('session.rename', { sessionId, title })
  return sessionId
}

export const archived = async (dsh: Dsh) => (await dsh.call('workspace.list')).archivedSessionIds.toSorted()
/** DSH answers any change of a pin with all of them. */
export const pinned = async (dsh: Dsh) =>
  (await dsh.call('workspace.unpinSession', { sessionId: 'none' })).pinnedSessionIds
/** The reminders that will fire, as `title session`. */
export const reminders = async (dsh: Dsh) =>
  (await dsh.call('schedule.catalog'))
    .filter(({ status }) => status === 'active')
    .map(({ title, sessionId }) => `${title} ${sessionId}`)
    .sort()
/** A turn that the model answers by default. */
export const said = (text: string) => [`user: ${text}`, `assistant: You said: ${text}`]
export const lastConversation = (dsh: Dsh) => conversationOf(dsh.model.lastChat().messages)

/** Runs `act`, and returns the one session that it makes once that has settled. */
export async function newSessionFrom(dsh: Dsh, act: () => Promise<unknown>) {
  const ids = async () => (await dsh.sessions()).filter(({ blank }) => !blank).map(({ sessionId }) => sessionId)
  const before = new Set(await ids())
  const added = async () => (await ids()).filter((id) => !before.has(id))
  await act()
  // A branch without a turn may be listed, and then be blank for a moment.
  let made: string | undefined
  await expect.poll(async () => (made = (await added())[0]), { timeout: 60_000 }).toBeDefined()
  // The session is listed before its prompt is sent, and joins its workspace only then. A later DSH lists no workspaces.
  const attached = async () =>
    (await dsh.call('workspace.list')).items?.flatMap(({ sessionIds }) => sessionIds) ?? added()
  await expect.poll(attached, { timeout: 60_000 }).toContain(made)
  await dsh.waitForIdle(made)
  await expect.poll(added).toEqual([made])
  return made
}

export class Chat {
  readonly page: Page

  constructor(page: Page) {
    this.page = page
    this.composer = page.locator('[data-composer-card]').getByRole('textbox')
    this.flow = page.locator('[data-chat-flow]').first()
    this.pager = page.getByRole('group', { name: 'Attempts' })
    this.iframe = page.frameLocator('.forge-iframe')
  }

  async enter(dsh: Dsh) {
    await this.page.goto(dsh.pageUrl)
    await this.page
      .getByRole('dialog')
      .getByRole('button', { name: /^(Continue|继续)$/ })
      .click()
  }

  button = (name: string) => this.page.getByRole('button', { name, exact: true })
  listed = (title: string) =>
    this.page.getByRole('treeitem').filter({ has: this.page.getByText(title, { exact: true }) })

  async open(title: string) {
    await expect(this.page.getByRole('treeitem').first()).toBeVisible()
    for (const more of await this.page.getByRole('button', { name: /^Show \d+ more/ }).all()) await more.click()
    await this.listed(title).first().click()
    // The sidebar's hover card would cover the chat.
    await this.page.mouse.move(700, 5)
    await expect(this.page.getByRole('banner').getByText(title, { exact: true }).first()).toBeVisible()
  }

  /** The sessions in the sidebar, from the top. */
  rows = () =>
    this.page
      .locator('[role=treeitem][data-row-key^="session:"]')
      .evaluateAll((rows) => rows.map((row) => row.dataset.rowKey.replace('session:', '')))

  async pageTo(way: 'Previous' | 'Next', place: string) {
    await this.button(`${way} attempt`).click()
    await expect(this.pager).toContainText(place)
  }

  openTab = () => this.page.getByRole('tab', { name: 'Message Forge' }).click()

  /** FORGE_SHOTS names a folder for pictures to look over. */
  async shoot(name: string) {
    if (process.env.FORGE_SHOTS)
      await this.page.screenshot({ path: join(process.env.FORGE_SHOTS, `${name}.png`), animations: 'disabled' })
  }
}
