// Inside DSH, the workbench opens on the session of its tab and follows it.
import { promiseTimeout, until, useWindowFocus } from '@vueuse/core'
import { watch } from 'vue'
import type { Bridge } from './bridge.ts'
import { entryOfSession } from './dsh-logs.ts'
import { HostRefused, noteSessionChange, onSessionChange } from './host.ts'
import { useLibrary } from './library.ts'
import type { LogEntry } from './log-storage.ts'
import { oneAtATime } from './one-at-a-time.ts'
import { useOpenLog } from './open-log.ts'
import { navigate, route } from './route.ts'

/** About 10 MiB of text, which is more than nearly any session has. */
const READ_AHEAD_BYTES = 3 * 2 ** 20
/** Most readings take in only the new bytes, and the next may follow at once. */
const QUICK_MS = 250
/** A large log that has to be read whole is read less often, which leaves the worker to the user most of the time. */
const PAUSE_PER_READING = 4

/** Keeps the open log up to date. DSH tells only of the tab's session, so any other is looked at as the user moves. */
export function followOpenLog() {
  const log = useOpenLog()
  const read = oneAtATime(async () => {
    const readingMs = await log.readNewBytes()
    if (readingMs > QUICK_MS) await promiseTimeout(PAUSE_PER_READING * (readingMs - QUICK_MS))
  })
  // The next bytes are fetched while the worker reads these.
  const fetch = oneAtATime(async () => {
    await until(() => log.summary).toBeTruthy()
    await log.fetchNewBytes().catch((error: unknown) => {
      // DSH says so itself when it is out of reach.
      if (!(error instanceof HostRefused && error.refusal.code === 'unreachable')) throw error
    })
    void read()
  })
  const onChange = () => void fetch()
  onSessionChange(onChange)
  watch([() => route.value.screen, useWindowFocus()], onChange)
}

function open(entry?: LogEntry) {
  if (entry) useLibrary().link(entry)
  navigate({ log: entry?.id }, { replace: true })
}

/** While the iframe waits out of sight, it diagnoses the session that the user is looking at, if that costs little. */
export function readAhead({ upcoming, whenShown }: Bridge) {
  // Once the store exists, it opens whatever log the route names.
  useOpenLog()
  async function read() {
    const { sessionId } = upcoming
    // If this fails, the tab says why when it is shown.
    const entry = sessionId ? await entryOfSession(sessionId).catch(() => undefined) : undefined
    if (entry && entry.bytes <= READ_AHEAD_BYTES && sessionId === upcoming.sessionId) open(entry)
  }
  upcoming.onChange = () => void read()
  upcoming.onChange()
  void whenShown.then(() => (upcoming.sessionId = undefined))
}

export async function openLiveSession(sessionId: string) {
  const log = useOpenLog()
  if (log.entry?.sessionId === sessionId && !log.failure) {
    // It was read ahead, and DSH may have written more since. A diagnosis that is still running catches up later.
    if (log.summary) await log.refresh()
    else noteSessionChange()
    return
  }
  open(undefined)
  const entry = await entryOfSession(sessionId).catch((error: unknown) => {
    // The list of sessions, which shows in its place, says why.
    if (!(error instanceof HostRefused)) throw error
    return undefined
  })
  open(entry)
}
