// The user's drafts, which belong to no log. Each has a record of its own in IndexedDB.
import { useEventListener } from '@vueuse/core'
import { promisifyRequest } from 'idb-keyval'
import { defineStore } from 'pinia'
import { shallowRef } from 'vue'
import { database, keysUnder, write } from '../../workers/database.ts'
import type { DraftTurn } from '../../workers/engine/api/edits.ts'
import { randomId } from '../../workers/engine/api/random-id.ts'
import { notifyFailure } from './notices.ts'

const DRAFTS_VERSION = 1

export interface Draft {
  version: number
  id: string
  /** Drafts are listed and injected from the lowest. */
  order: number
  turn: DraftTurn
}

export const EMPTY_TURN: DraftTurn = { prompt: '', reasoning: '', calls: [], reply: '' }

const draftKey = (id: string) => ['draft', id]

export const useDrafts = defineStore('drafts', () => {
  const drafts = shallowRef<Draft[]>([])
  const openId = shallowRef<string>()
  const otherTabs = new BroadcastChannel('message-forge:drafts')

  async function load() {
    const all = await database('readonly', (store) =>
      promisifyRequest(store.getAll(keysUnder('draft')) as IDBRequest<Draft[]>),
    )
    drafts.value = all.filter(({ version }) => version <= DRAFTS_VERSION).sort((a, b) => a.order - b.order)
  }

  /** Takes the whole list in its new order, and writes what differs. */
  function save(list: Draft[]) {
    const before = new Set(drafts.value)
    const after = (drafts.value = list.map((draft, order) => (draft.order === order ? draft : { ...draft, order })))
    const ids = new Set(after.map(({ id }) => id))
    write((store) => {
      for (const { id } of before) if (!ids.has(id)) store.delete(draftKey(id))
      for (const draft of after) if (!before.has(draft)) store.put(draft, draftKey(draft.id))
      store.transaction.commit()
    }).then(() => otherTabs.postMessage('changed'), notifyFailure)
  }

  const loaded = load().catch(notifyFailure)

  /** Opens the first of them. */
  async function add(turns: DraftTurn[], at = Infinity) {
    await loaded
    const added = turns.map((turn) => ({ version: DRAFTS_VERSION, id: randomId(), order: -1, turn }))
    save([...drafts.value.slice(0, at), ...added, ...drafts.value.slice(at)])
    openId.value = added[0]?.id
  }

  const change = (id: string, turn: DraftTurn) =>
    save(drafts.value.map((draft) => (draft.id === id ? { ...draft, turn } : draft)))

  const remove = (id: string) => save(drafts.value.filter((draft) => draft.id !== id))

  function move(from: number, to: number) {
    const list = [...drafts.value]
    list.splice(to, 0, ...list.splice(from, 1))
    save(list)
  }

  useEventListener(otherTabs, 'message', () => void load())

  return { drafts, openId, add, change, remove, move }
})
