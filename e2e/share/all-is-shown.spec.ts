// Of a session that DSH itself wrote, a share holds no text that its review does not show.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../support/rig/fixtures.ts'
import { readable } from './planted.ts'

/** Ids, and DSH's words for how a log is put together. */
const NO_TEXT = /^(?:id|type|kind|role|form|state|reason|surfaceOp)$|Id$/
const OUR_NOTE = '[The reasoning was left out.]'
/** The review lays out JSON and Markdown, so only letters and digits are compared. */
const squashed = (text: string) => text.replace(/\\n|[^\p{L}\d]/gu, '')

function textsIn(value, key = ''): string[] {
  if (key === 'arguments' && typeof value === 'string') return textsIn(JSON.parse(value))
  if (typeof value === 'string') return NO_TEXT.test(key) ? [] : value.split('\n')
  if (Array.isArray(value)) return value.flatMap((member) => textsIn(member, key))
  return value && typeof value === 'object'
    ? Object.entries(value).flatMap(([name, member]) => textsIn(member, name))
    : []
}

/** Runs in the page. Code has its line numbers in a column of their own, which is read here beside the lines. */
function shownText({ shadowRoot }) {
  const numbered = [...shadowRoot.querySelectorAll('.code')].flatMap(({ children }) => {
    const [numbers, lines] = [...children].map(({ textContent }) => textContent.split('\n'))
    return lines.map((line, at) => `${numbers[at]} ${line}`)
  })
  return [shadowRoot.textContent, ...numbered].join('\n')
}

const eventsIn = (text: string) => text.match(/^\{.*"seq":.*\}$/gm).map((row) => JSON.parse(row))

test.use({ withPlugin: true })

test('every text in the embedded log and in the zip is in the review', async ({ dsh, dshPage: page }) => {
  writeFileSync(join(dsh.workspace, 'notes.txt'), 'The line that is read\nThe line that nobody saw\n')
  const id = await dsh.createSession()
  await dsh.command(id, '/permission danger-full-access')
  await dsh.prompt(
    id,
    'Rewrite the notes',
    { reasoning: 'A private thought', tools: [['read', { file_path: 'notes.txt', limit: 1 }]] },
    {
      tools: [
        ['write', { file_path: 'notes.txt', content: 'New notes\n' }],
        ['todo_write', { todos: [{ content: 'Tidy the notes', status: 'pending' }] }],
        ['subagent', { description: 'Proofread', prompt: 'Proofread the notes', run_in_background: false }],
      ],
    },
    { text: 'Rewritten.' },
  )
  await dsh.call('session.rename', { sessionId: id, title: 'To share' })
  expect(JSON.stringify(await dsh.events(id))).toContain('nobody saw')
  await page.getByText('To share').first().click()
  await page.getByRole('tab', { name: 'Message Forge' }).click()
  const tab = page.frameLocator('.forge-tab iframe')
  await tab.getByRole('link', { name: 'Share' }).click()
  const preview = tab.getByRole('region', { name: 'Preview' })

  async function sharedAndShown() {
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      tab.getByRole('button', { name: 'Download' }).click(),
    ])
    const held = readable(download.suggestedFilename(), readFileSync(await download.path()))
    const texts = [...new Set(textsIn(eventsIn(held)))]
    await expect
      .poll(async () => {
        const shown = squashed(await preview.locator('.sheet').evaluate(shownText))
        return texts.filter((text) => text !== OUR_NOTE && !shown.includes(squashed(text)))
      })
      .toEqual([])
    expect(texts).toEqual(expect.arrayContaining(['Rewrite the notes', 'Rewritten.']))
    for (const gone of ['nobody saw', dsh.home, 'clientTimeZone']) expect(held).not.toContain(gone)
    return held
  }

  await expect(preview).toContainText('Rewritten.')
  expect(await sharedAndShown()).toContain('The line that is read')
  await tab.getByRole('button', { name: 'Zip' }).click()
  await expect(preview).toContainText('Subagent 1')
  expect(await sharedAndShown()).toContain('subagents/')

  for (const part of ['Reasoning', 'Tool output', 'System prompt'])
    await tab.getByLabel(part, { exact: true }).uncheck()
  await expect(preview).not.toContainText('The line that is read')
  const trimmed = await sharedAndShown()
  expect(trimmed).not.toMatch(/The line that is read/)
  // A provider in thinking mode refuses a reply that has lost its reasoning block.
  const { content } = eventsIn(trimmed).find(({ type }) => type === 'assistant/message').data.message
  expect(content).toMatchObject([{ type: 'reasoning', text: OUR_NOTE }, { type: 'tool-call' }])
})
