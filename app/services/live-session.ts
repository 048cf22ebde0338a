// Inside DSH, the workbench opens on the session of its tab and follows it.
import { promiseTimeout, until } from '@vueuse/core'
import { entryOfLog } from './dsh-logs.ts'
import { Cancelled } from './engine.ts'
import { callHost, HostRefused, onSessionChange } from './host.ts'
import { useLibrary } from './library.ts'
import { notifyFailure } from './notices.ts'
import { useOpenLog } from './open-log.ts'
import { navigate } from './route.ts'

const LEAST_PAUSE_MS = 500
/** A large log is read less often, which leaves the worker to the user most of the time. */
const PAUSE_PER_READING = 4

function follow() {
  const log = useOpenLog()
  let changes = 0
  let isReading = false

  async function catchUp() {
    isReading = true
    for (let seen = -1; seen !== changes;) {
      await until(() => log.summary).toBeTruthy()
      seen = changes
      const start = performance.now()
      await log.refresh().catch((error: unknown) => {
        // DSH says so itself when it is out of reach.
        const isQuiet =
          error instanceof Cancelled || (error instanceof HostRefused && error.refusal.code === 'unreachable')
        if (!isQuiet) notifyFailure(error)
      })
      await promiseTimeout(Math.max(LEAST_PAUSE_MS, PAUSE_PER_READING * (performance.now() - start)))
    }
    isReading = false
  }

  onSessionChange(() => {
    changes++
    if (!isReading) void catchUp()
  })
}

export async function openLiveSession(sessionId: string) {
  const files = await callHost('logs.list', { sessionId })
  const file = files.find((each) => each.sessionId === sessionId) ?? files[0]
  if (!file) return
  const entry = entryOfLog(file)
  useLibrary().link(entry)
  navigate({ log: entry.id }, { replace: true })
  follow()
}
