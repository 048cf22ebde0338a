// The workbench as its tests use it. Every test also fails on a page error, a policy violation or a foreign request.
import { readFileSync } from 'node:fs'
import type { Page } from '@playwright/test'
import { makeCase } from '../support/corpus/cases.ts'
import { bytesOf } from '../support/corpus/storage.ts'
import { test as base, expect } from '../support/rig/fixtures.ts'
import { conversation, type Turn } from './conversation.ts'
import { damagedSample, healthySample } from './sample-log.ts'

export { expect }

export const fileOf = (name: string, content: string | Uint8Array) => ({
  name,
  mimeType: 'application/octet-stream',
  buffer: Buffer.from(content),
})
export const logOf = (title: string, turns: Turn[]) => fileOf('session.jsonl.zstd', bytesOf(conversation(title, turns)))
export const healthyLog = () => fileOf('session.jsonl.zstd', bytesOf(healthySample()))
export const damagedLog = () => fileOf('session.jsonl.zstd', damagedSample())

export function corpusLog(kind: string, version = 0) {
  const { name, bytes } = makeCase(kind, version)
  return fileOf(name, bytes)
}

export class Workbench {
  constructor(page: Page) {
    this.page = page
    this.cards = page.getByRole('article')
    this.selected = page.locator('article[aria-current=true]')
    this.logs = page.getByRole('list', { name: 'Library' }).getByRole('listitem')
    this.inspector = page.getByRole('complementary', { name: 'Inspector' })
    this.search = page.getByRole('searchbox')
  }

  button(name: string | RegExp) {
    return this.page.getByRole('button', { name, exact: true })
  }

  pick(...files) {
    return this.page.locator('input[type=file]').setInputFiles(files)
  }

  /** Drags files or folders from the disk onto the page. */
  async drop(...files: string[]) {
    const browser = await this.page.context().newCDPSession(this.page)
    const data = { items: [], files, dragOperationsMask: 1 }
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await browser.send('Input.dispatchDragEvent', { type, x: 600, y: 400, data })
  }

  /** Picks a log and waits for its verified cards. */
  async open(file) {
    await this.pick(file)
    await this.waitForCards()
  }

  waitForCards() {
    return expect(this.page.locator('article[aria-posinset]').first()).toBeVisible()
  }

  toLibrary() {
    return this.page.getByRole('link', { name: 'Back to the library' }).click()
  }

  toReport() {
    return this.page.getByRole('link', { name: /^Integrity report/ }).click()
  }

  async download(buttonName: string | RegExp) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), this.button(buttonName).click()])
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) }
  }

  /** The folder and the file name that the instructions give, below DSH's home. */
  async placement() {
    await expect(this.page.locator('ol code').first()).toBeVisible()
    const [folder, name] = await this.page.locator('ol code').allTextContents()
    return [...folder.split(/[/\\]/).slice(2), name]
  }

  waitUntilCached() {
    return this.page.waitForFunction(() => navigator.serviceWorker.controller?.state === 'activated')
  }

  /** The keys of all that is in IndexedDB. */
  storedKeys() {
    return this.#inStore('(store) => store.getAllKeys()')
  }

  putRecord(key: string[], value: object) {
    return this.#inStore(`(store) => store.put(${JSON.stringify(value)}, ${JSON.stringify(key)})`)
  }

  #inStore(request: string) {
    return this.page.evaluate(`new Promise((resolve) => {
      indexedDB.open('message-forge').onsuccess = ({ target: { result: database } }) => {
        const transaction = database.transaction('records', 'readwrite')
        const request = (${request})(transaction.objectStore('records'))
        transaction.oncomplete = () => resolve(request.result)
      }
    })`)
  }
}

export const test = base.extend<{ workbench: Workbench }>({
  workbench: async ({ page, context, appUrl }, use) => {
    const faults = []
    page.on('pageerror', (error) => faults.push(error.message))
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()))
    context.on('request', (request) => {
      if (!request.url().startsWith(appUrl) && !request.url().startsWith('blob:')) faults.push(request.url())
    })
    await page.goto(appUrl)
    await use(new Workbench(page))
    expect(faults).toEqual([])
  },
})
