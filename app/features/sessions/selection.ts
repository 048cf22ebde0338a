// The sessions that are ticked in the list, and deleting them.
import { computed, proxyRefs, type ShallowRef, shallowReactive } from 'vue'
import type { LogFile } from '../../../plugin-host/protocol/logs.ts'
import { idOfSessionFolder } from '../../../workers/engine/api/session-folder.ts'
import { t } from '../../locales/trash.ts'
import { canDelete } from '../../services/deleting.ts'
import { bridge, callHost } from '../../services/host.ts'
import { dismiss, type Notice, notify, notifyFailure } from '../../services/notices.ts'

/** A log that DSH cannot load belongs to a session too. */
export const idOfLog = ({ place }: LogFile) => idOfSessionFolder(place[1])

/** `shown` are the logs that pass the list's filters. One that a filter hides is never deleted, ticked or not. */
export function useSelection(logs: ShallowRef<LogFile[] | undefined>, shown: () => LogFile[]) {
  const ticked = shallowReactive(new Set<string>())
  const eligible = computed(() => shown().flatMap((log) => (log.running ? [] : idOfLog(log))))
  const ids = computed(() => eligible.value.filter((id) => ticked.has(id)))
  let anchor = ''

  function tick(sessionIds: string[], isOn: boolean) {
    for (const id of sessionIds) ticked[isOn ? 'add' : 'delete'](id)
  }

  function toggle(log: LogFile, asRange: boolean) {
    const id = idOfLog(log)
    const ends = [asRange ? anchor : id, id].map((each) => eligible.value.indexOf(each)).filter((at) => at >= 0)
    tick(eligible.value.slice(Math.min(...ends), Math.max(...ends) + 1), !ticked.has(id))
    anchor = id
  }

  const relist = async () => void (logs.value = await callHost('logs.list', {}))

  function offerUndo(entryIds: string[]) {
    async function undo() {
      dismiss(notice)
      await callHost('trash.restore', { entryIds }).finally(relist).catch(notifyFailure)
    }
    const notice: Notice = {
      tone: 'info',
      title: () => t('deleted', { count: entryIds.length }),
      detail: () => t('restorable'),
      action: { label: () => t('restore'), run: undo },
    }
    notify(notice)
  }

  async function remove(sessionIds: string[]) {
    const entryIds = await bridge?.openDialog<string[]>('delete', { sessionIds })
    if (entryIds?.length) {
      tick(sessionIds, false)
      offerUndo(entryIds)
    }
    await relist()
  }

  async function removeOldAttempts() {
    const old = await callHost('trash.oldAttempts', {})
    if (old.length > 0) await remove(old)
    else notify({ tone: 'info', title: () => t('noOldAttempts') })
  }

  return proxyRefs({
    isOffered: canDelete,
    ids,
    isAll: computed(() => ids.value.length > 0 && ids.value.length === eligible.value.length),
    bytes: computed(() => shown().reduce((sum, log) => sum + (ticked.has(idOfLog(log)) ? log.bytes : 0), 0)),
    has: (log: LogFile) => ticked.has(idOfLog(log)),
    tickAll: (isOn: boolean) => tick(eligible.value, isOn),
    toggle,
    remove,
    removeOldAttempts,
  })
}

export type Selection = ReturnType<typeof useSelection>
