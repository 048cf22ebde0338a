// Flags secrets, and erases one from this browser. It is a worker of its own, so that no card waits for its rules.
import { expose } from 'comlink'
import { Eraser } from './engine/erase/eraser.ts'
import { secretsInCard, secretsInLog, secretsWithin } from './engine/erase/flags.ts'
import { searchRecords } from './erase-records.ts'
import type { TextPart } from './log.worker.ts'
import { startInBrowser } from './start-in-browser.ts'

let started: Promise<void> | undefined
const start = () => (started ??= startInBrowser())

const api = {
  async secretsInCard(parts: TextPart[]) {
    const whole = parts.map(async ({ type, text, whole }) => ({ type, text: (await whole?.text()) ?? text }))
    return secretsInCard(await Promise.all(whole))
  },
  secretsInLog: (file: Blob) => start().then(() => secretsInLog(file)),
  secretsWithin,
  searchRecords: (value: string, erases: boolean) => start().then(() => searchRecords(new Eraser(value), erases)),
  /** A worker cannot reach `localStorage` itself. */
  mask(value: string, texts: string[]) {
    const eraser = new Eraser(value)
    return texts.map((text) => eraser.mask(text))
  },
}

export type EraseWorkerApi = typeof api
expose(api)
