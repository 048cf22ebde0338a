// A person at DSH's page, in either language.
import { AxeBuilder } from '@axe-core/playwright'
import { expect, type FrameLocator, type Locator, type Page } from '@playwright/test'
import { Chat } from '../dsh-tab/chat.ts'
import { packPlugin } from '../support/rig/plugin.ts'
import { scratchFolder } from '../support/rig/scratch.ts'
import { CHINESE } from './words.ts'

type Scope = Page | FrameLocator | Locator

export class Visitor {
  #screens = 0

  constructor(page: Page, locale: string) {
    this.page = page
    this.locale = locale
    this.chat = new Chat(page)
    this.tab = page.frameLocator('.forge-tab iframe')
    this.dialog = page.frameLocator('.forge-dialog iframe')
  }

  named = (phrase: string) => ({ name: (this.locale === 'zh-CN' && CHINESE[phrase]) || phrase, exact: true })
  button = (phrase: string, scope: Scope = this.page) => scope.getByRole('button', this.named(phrase))
  field = (phrase: string) => this.tab.getByRole('textbox', this.named(phrase))
  card = (text: string) => this.tab.locator('article[aria-posinset]').filter({ hasText: text })
  follow = (phrase: string) =>
    this.tab
      .getByRole('link', { ...this.named(phrase), exact: false })
      .first()
      .click()
  toChat = () => this.page.getByRole('tab', this.named('Chat')).click()

  /** From DSH's Plugins page. */
  async install() {
    using scratch = scratchFolder('tarball')
    await this.button('Plugins').click()
    await this.button('Add plugin').first().click()
    await this.page
      .getByRole('dialog')
      .getByRole('textbox')
      .first()
      .fill(await packPlugin(scratch.path))
    await this.button('Install').click()
    await this.button('Enable now').click({ timeout: 120_000 })
    const entry = this.page.getByRole('listitem').filter({ hasText: 'Message Forge' })
    for (const phrase of ['Retry', 'Undo']) await expect(entry).toContainText(this.named(phrase).name)
    await expect(entry.locator('img')).toHaveAttribute('src', /^data:image\/svg/)
    await entry.getByRole('button').first().click()
    await expect(this.page.getByText(this.named('Message Forge edit tool').name).first()).toBeVisible()
    await this.chat.shoot(`${this.locale}-00-installed`)
  }

  async send(text: string) {
    await this.chat.composer.fill(text)
    await this.chat.composer.press('Enter')
  }

  async command(line: string) {
    await this.chat.composer.fill(line)
    await expect(this.page.getByRole('option', { name: line.slice(1) })).toBeVisible()
    await this.chat.composer.press('Enter')
  }

  /** Waits for the turn that ends with `reply`, and for its buttons. */
  async sees(reply: string, prompts: number) {
    await expect(this.chat.flow).toContainText(reply)
    await expect(this.button('Retry')).toHaveCount(prompts)
    await expect(this.button('Retry').last()).toBeInViewport()
  }

  async confirm(phrase: string, screen?: string) {
    await expect(this.button(phrase, this.dialog)).toBeEnabled()
    if (screen) await this.check(screen)
    await this.button(phrase, this.dialog).click()
    await expect(this.page.locator('.forge-dialog')).toHaveCount(0)
  }

  async editCard(text: string, replacement: string) {
    await this.card(text).first().click()
    await this.tab.getByRole('tab', this.named('Edit')).click()
    await expect(this.field('Text')).toContainText(text)
    await this.field('Text').fill(replacement)
    await expect(this.card(replacement)).toBeVisible()
  }

  /** Runs axe on what is ours of the page: the dialog, the tab, or else our rows in the chat. */
  async check(screen: string) {
    await this.page.mouse.move(700, 5)
    await this.chat.shoot(`${this.locale}-${String(++this.#screens).padStart(2, '0')}-${screen}`)
    let ours = '.forge-row, .forge-edited'
    for (const iframe of ['.forge-tab iframe', '.forge-dialog iframe'])
      if (await this.page.locator(iframe).count()) ours = iframe
    const axe = new AxeBuilder({ page: this.page }).options({ preload: false, resultTypes: ['violations'] })
    const { violations, passes } = await axe.include(ours).analyze()
    expect(
      passes.map(({ id }) => id),
      `axe looks into ${screen}`,
    ).toContain('button-name')
    const faults = violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, any }) => `${id}: ${html} ${any[0]?.message ?? ''}`),
    )
    expect.soft(faults, `axe on ${screen}`).toEqual([])
  }
}
