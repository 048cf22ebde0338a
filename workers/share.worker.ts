// Sharing in the browser. It is a worker of its own, so that the secret rules load only when they are needed.
import { expose } from 'comlink'
import type { Batch } from './engine/api/edits.ts'
import type { ShareOptions } from './engine/api/share.ts'
import type { Hints, NamedFile, Refusal } from './engine/api/types.ts'
import { useStore } from './engine/container/store.ts'
import { folderOf, parentOf } from './engine/folder/folder.ts'
import { subagentsOf } from './engine/folder/subagents.ts'
import { mediaFinder } from './engine/share/attachments.ts'
import { openSharer, type Sharer } from './engine/share/sharer.ts'
import { parkedBlobs } from './parked-blobs.ts'
import { type OnProgress, throttled } from './progress.ts'
import { startInBrowser } from './start-in-browser.ts'

export interface ShareRequest {
  main: NamedFile
  hints: Hints
  subagents: NamedFile[]
  /** Logs beside `main` in a sessions folder, of which some may be its subagents. */
  neighbours: NamedFile[]
  media: NamedFile[]
  /** Edits that are staged and not applied yet. */
  staged?: Batch
}

const PAUSE_EVERY_MS = 50

useStore(parkedBlobs())
const started = startInBrowser()
let sharer: Sharer | undefined
let runningReview = new AbortController()

function openOne() {
  if (!sharer) throw new Error('No session is open in this worker.')
  return sharer
}

const api = {
  async open(
    { main, hints, subagents, neighbours, media, staged }: ShareRequest,
    onProgress: OnProgress,
  ): Promise<Refusal | undefined> {
    await started
    const folder = folderOf('', new Map(neighbours.map(({ name, file }) => [name, file])))
    const source = {
      main: { file: main.file, hints },
      staged,
      subagents: [...subagents, ...(await subagentsOf(folder, parentOf(main.name)))],
      findAttachment: mediaFinder(media),
    }
    const outcome = await openSharer(source, throttled(onProgress))
    if (!outcome.ok) return outcome.refusal
    sharer = outcome.value
  },

  /** Gives nothing if a later review overtakes this one. */
  async review(options: ShareOptions, page: number, onProgress: OnProgress) {
    runningReview.abort()
    const { signal } = (runningReview = new AbortController())
    try {
      const report = throttled(onProgress, signal)
      let pausedAt = performance.now()
      return await openOne().review(options, page, async (progress) => {
        // A draft in memory never waits for anything, so a later request would not be heard.
        if (performance.now() - pausedAt > PAUSE_EVERY_MS) {
          await new Promise((resolve) => setTimeout(resolve))
          pausedAt = performance.now()
        }
        report(progress)
      })
    } catch (error) {
      if (signal.aborted) return undefined
      throw error
    }
  },

  export: (options: ShareOptions, onProgress: OnProgress) => openOne().export(options, throttled(onProgress)),
}

export type ShareWorkerApi = typeof api
expose(api)
