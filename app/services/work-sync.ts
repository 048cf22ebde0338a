// Inside DSH, decides when drafts and staged edits are synced with the Host, and tells the screens what came.
import { useDocumentVisibility, useEventListener, useIntervalFn, useWindowFocus } from '@vueuse/core'
import { computed, watch } from 'vue'
import { t } from '../locales/work.ts'
import { DRAFTS_CHANNEL } from './drafts.ts'
import { bridge, HostRefused } from './host.ts'
import { explainFailure, notify } from './notices.ts'
import { oneAtATime } from './one-at-a-time.ts'
import { useOpenLog } from './open-log.ts'
import { ownerOfSession, STAGED_CHANNEL } from './staged-storage.ts'
import { DRAFTS, heldScopes, syncRecords } from './work-records.ts'

/** The Host cannot tell a page that another browser has written. */
const LOOK_EVERY_MS = 5000

const [draftTabs, stagedTabs] = [new BroadcastChannel(DRAFTS_CHANNEL), new BroadcastChannel(STAGED_CHANNEL)]
const due = new Set<string>()
const failing = new Set<string>()

const announce = (scope: string) => (scope === DRAFTS ? draftTabs : stagedTabs).postMessage(scope)

async function syncScope(scope: string) {
  const { isSettled, hasChanged, hasSetAside } = await syncRecords(scope)
  failing.delete(scope)
  if (!isSettled) due.add(scope)
  if (hasChanged) announce(scope)
  if (!hasSetAside) return
  announce(DRAFTS)
  due.add(DRAFTS)
  notify({ tone: 'info', title: () => t('conflict'), detail: () => t('conflictDetail') })
}

/** DSH says so itself when it is out of reach, and the list of sessions when DSH is too old. */
const TOLD_ELSEWHERE = ['unreachable', 'outdated-dsh']

/** The work is safe in this browser, and is sent at the next try. */
function report(scope: string, error: unknown) {
  if (failing.has(scope) || (error instanceof HostRefused && TOLD_ELSEWHERE.includes(error.refusal.code))) return
  failing.add(scope)
  notify({ tone: 'error', title: () => t('notKept'), detail: () => explainFailure(error) })
}

const syncDue = oneAtATime(async () => {
  for (const scope of due) {
    due.delete(scope)
    await syncScope(scope).catch((error: unknown) => report(scope, error))
  }
})

function sync(scopes: string[]) {
  for (const scope of scopes) due.add(scope)
  return syncDue()
}

/** Await it before the iframe ends. It also takes along the work from before the Host kept any. */
export async function syncAllWork() {
  // Where the browser has no storage, the library says so.
  if (bridge) await sync(await heldScopes().catch(() => []))
}

export function keepWorkWithDsh() {
  const log = useOpenLog()
  const visibility = useDocumentVisibility()
  const owner = computed(() => log.entry?.sessionId && ownerOfSession(log.entry.sessionId))
  const syncShown = () => visibility.value === 'visible' && void sync(owner.value ? [owner.value, DRAFTS] : [DRAFTS])

  useEventListener(draftTabs, 'message', () => void sync([DRAFTS]))
  useEventListener(stagedTabs, 'message', ({ data }: MessageEvent<string>) => {
    // A log of the library is in this browser only, and so are its edits.
    if (data.startsWith(ownerOfSession(''))) void sync([data])
  })
  watch([owner, visibility, useWindowFocus()], syncShown)
  useIntervalFn(syncShown, LOOK_EVERY_MS)
  void syncAllWork()
}
