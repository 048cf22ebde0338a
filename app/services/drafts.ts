// The user's drafts, which belong to no log. Each has a record of its own in IndexedDB.
import { useEventListener } from '@vueuse/core'
import { promisifyRequest } from 'idb-keyval'
import { defineStore } from 'pinia'
import { shallowRef } from 'vue'
import { database, keysUnder, write } from '../../workers/database.ts'
import type { DraftTurn } from '../../workers/engine/api/edits.ts'
import { randomId } from '../../workers/engine/api/random-id.ts'
import { notifyFailure } from './notices.ts'

export const DRAFTS_VERSION = 1
/** A message on it says that the stored drafts have changed. */
export const DRAFTS_CHANNEL = 'message-forge:drafts'

export interface Draft {
  version: number
  id: string
  /** Drafts are listed and injected from the lowest. */
  order: number
  turn: DraftTurn
}

export const EMPTY_TURN: DraftTurn = { prompt: '', reasoning: '', calls: [], reply: '' }

export const draftKey = (id: string) => ['draft', id]

/**
 * Puts `placed` into the list at `at`, with orders between those of their neighbours. The others stay as they are
 * wherever there is room, because writing them would compete with what another browser has done to them.
 */
function withPlaced(list: Draft[], placed: Draft[], at: number) {
  const [before, after] = [list.slice(0, at), list.slice(at)]
  const from = before.at(-1)?.order ?? (after[0]?.order ?? 0) - 1
  const step = after[0] ? (after[0].order - from) / (placed.length + 1) : 1
  const ordered = placed.map((draft, place) => ({ ...draft, order: from + step * (place + 1) }))
  const all = [...before, ...ordered, ...after]
  return from + step / 2 > from ? all : all.map((draft, order) => (draft.order === order ? draft : { ...draft, order }))
}

export const useDrafts = defineStore('drafts', () => {
  const drafts = shallowRef<Draft[]>([])
  const openId = shallowRef<string>()
  const otherTabs = new BroadcastChannel(DRAFTS_CHANNEL)

  async function load() {
    const all = await database('readonly', (store) =>
      promisifyRequest(store.getAll(keysUnder('draft')) as IDBRequest<Draft[]>),
    )
    drafts.value = all.filter(({ version }) => version <= DRAFTS_VERSION).sort((a, b) => a.order - b.order)
  }

  /** Takes the whole list in its new order, and writes what differs. */
  function save(after: Draft[]) {
    const before = new Set(drafts.value)
    drafts.value = after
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
    save(withPlaced(drafts.value, added, at))
    openId.value = added[0]?.id
  }

  const change = (id: string, turn: DraftTurn) =>
    save(drafts.value.map((draft) => (draft.id === id ? { ...draft, turn } : draft)))

  const remove = (id: string) => save(drafts.value.filter((draft) => draft.id !== id))

  function move(from: number, to: number) {
    save(withPlaced(drafts.value.toSpliced(from, 1), drafts.value.slice(from, from + 1), to))
  }

  useEventListener(otherTabs, 'message', () => void load())

  return { drafts, openId, add, change, remove, move }
})
