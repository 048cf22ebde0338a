// The editing controls, in the app's own page or in its iframe inside DSH.
import type { FrameLocator, Page } from '@playwright/test'
import { contentOf, fingerprintOf } from '../../workers/engine/edits/content.ts'

/** An edit of the first such message, as the workbench would stage it. */
export function editOf(events, type: string, kind: string, text: string) {
  const { data } = events.find(
    (event) => event.type === type && (event.data.message ?? event.data).source.kind === kind,
  )
  const { id, content, source } = data.message ?? data
  const base = fingerprintOf(contentOf(content[0].content ?? content))
  return { kind, messageId: id, callId: source.callId, base, patch: { texts: [text] } }
}

export class Editing {
  constructor(app: Page | FrameLocator) {
    this.app = app
    this.cards = app.getByRole('article')
    this.tray = app.getByRole('region', { name: 'Staged changes' })
    this.review = app.getByRole('dialog', { name: 'The next request' })
  }

  button(name: string) {
    return this.app.getByRole('button', { name, exact: true })
  }

  field(name: string) {
    return this.app.getByRole('textbox', { name, exact: true })
  }

  /** By its kind and the start of its text, as in `User: Hello`. */
  card(name: string | RegExp) {
    return this.app.getByRole('article', { name })
  }

  async open(card: string | RegExp, tab = 'Edit') {
    await this.card(card).click()
    await this.app.locator('aside > [aria-busy=false]').waitFor()
    await this.app.getByRole('tab', { name: tab }).click()
  }

  async edit(card: string | RegExp, fields: Record<string, string>) {
    await this.open(card)
    for (const [name, text] of Object.entries(fields)) await this.field(name).fill(text)
  }

  async exclude(card: string | RegExp) {
    await this.card(card).click()
    await this.card(card).press('x')
  }

  async replaceAll(find: string, replacement: string) {
    if (!(await this.field('Find').isVisible())) await this.button('Find and replace').click()
    await this.field('Find').fill(find)
    await this.field('Replace with').fill(replacement)
    await this.button('Replace all').click()
  }

  toScreen(name: string) {
    return this.app.getByRole('link', { name, exact: true }).click()
  }

  async writeDraft(fields: Record<string, string>) {
    const drafts = this.app.getByRole('list', { name: 'Drafts' }).getByRole('listitem')
    await this.button('New draft').click()
    await drafts.last().getByText('Empty draft').waitFor()
    if ('Tool name' in fields) await this.button('Add a tool call').click()
    for (const [name, text] of Object.entries(fields)) await this.field(name).fill(text)
  }
}
