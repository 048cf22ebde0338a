// Searches for a secret and erases it, on DSH's side and in this browser.
import { onScopeDispose } from 'vue'
import type { SecretPlace, SecretReport } from '../../../plugin-host/protocol/erase.ts'
import type { BrowserPlace } from '../../../workers/erase-records.ts'
import { bridge, callHost } from '../../services/host.ts'
import { notifyFailure } from '../../services/notices.ts'
import { copyStaged, ownerOfSession } from '../../services/staged-storage.ts'
import { syncAllWork } from '../../services/work-sync.ts'
import { startWorker } from './worker.ts'

export type Place = Omit<SecretPlace, 'kind'> & { kind: SecretPlace['kind'] | BrowserPlace['kind'] | 'browserStorage' }

export interface Report extends Omit<SecretReport, 'places'> {
  places: Place[]
}

const reloadDsh = () => parent.location.reload()

export function useErasing(sessionId?: string) {
  const worker = startWorker()
  onScopeDispose(() => worker.end())

  /** DSH's page shares it with us, and keeps unsent prompts there. */
  async function inLocalStorage(value: string, erases: boolean): Promise<Place[]> {
    const items = Object.entries(localStorage) as [string, string][]
    const texts = items.map(([, text]) => text)
    const masked = await worker.call((api) => api.mask(value, texts))
    const changes = items.flatMap(([key, text], at) => (masked[at] === text ? [] : { key, text: masked[at] ?? '' }))
    if (erases) for (const { key, text } of changes) localStorage.setItem(key, text)
    return changes.length > 0 ? [{ kind: 'browserStorage', name: '', copies: changes.length, isKept: false }] : []
  }

  async function inBrowser(value: string, erases = false): Promise<Place[]> {
    const records = await worker.call((api) => api.searchRecords(value, erases))
    return [...records.map((place) => ({ ...place, isKept: false })), ...(await inLocalStorage(value, erases))]
  }

  const withBrowser = async (value: string, { places, unsearched }: SecretReport): Promise<Report> => ({
    places: [...places, ...(await inBrowser(value))],
    unsearched,
  })

  /** Takes along the staged edits and the unsent prompt. */
  async function openBranch(from: string, to: string, unsent = '') {
    await copyStaged(ownerOfSession(from), ownerOfSession(to))
    await bridge?.openSession(to)
    if (unsent) bridge?.writePrompt(to, unsent)
  }

  async function erase(value: string) {
    // Erasing closes the session, and its composer with it.
    const typed = bridge?.readPrompt(sessionId) ?? ''
    const [unsent] = await worker.call((api) => api.mask(value, [typed]))
    const { remaining, branchId } = await callHost('secret.erase', { value, sessionId })
    // DSH's page still holds the old texts in memory, and takes a session that was unloaded for one that is gone.
    addEventListener('pagehide', reloadDsh)
    await syncAllWork()
    // The browser is cleaned even if the branch does not open.
    if (sessionId && branchId) await openBranch(sessionId, branchId, unsent).catch(notifyFailure)
    await inBrowser(value, true)
    await syncAllWork()
    return { ...(await withBrowser(value, remaining)), branchId }
  }

  return {
    secretsIn: (file: Blob) => worker.call((api) => api.secretsInLog(file)),
    secretsWithin: (pasted: string) => worker.call((api) => api.secretsWithin(pasted)),
    find: async (value: string) => withBrowser(value, await callHost('secret.find', { value, sessionId })),
    erase,
  }
}
