// Edit prompt borrows the composer. The branch is made only on sending, so giving up leaves nothing behind.
import type { ClientAdapter, Draft } from '../adapter.ts'
import { draftOf } from '../draft.ts'
import { guarded } from '../Guard.tsx'
import { ask } from '../hooks.ts'
import { createStore } from '../store.ts'

interface Editing {
  turn: number
  /** What the composer held before. */
  typed: Draft
}

// DSH keeps a draft's text over a reload, so the edit and the text that it set aside must last as long.
const keyOf = (sessionId: string) => `message-forge:editing:v1:${sessionId}`

function restore(sessionId: string): Editing | undefined {
  const stored = JSON.parse(localStorage.getItem(keyOf(sessionId)) ?? 'null') as { turn: number; text: string } | null
  return stored ? { turn: stored.turn, typed: { text: stored.text, images: [] } } : undefined
}

const stores = new Map<string, ReturnType<typeof createStore<Editing | undefined>>>()

export function editingIn(sessionId: string) {
  const store = stores.get(sessionId) ?? createStore(guarded(() => restore(sessionId)))
  stores.set(sessionId, store)
  return store
}

/** The user's own draft, whether or not an edit has set it aside. */
export const typedIn = (dsh: ClientAdapter, sessionId: string) =>
  editingIn(sessionId).get()?.typed ?? dsh.composer(sessionId).read()

export async function beginEditing(dsh: ClientAdapter, sessionId: string, turn: number) {
  const composer = dsh.composer(sessionId)
  if (editingIn(sessionId).get()?.turn !== turn) {
    const { content } = await ask(dsh, 'turn.prompt', { sessionId, turn })
    const prompt = await draftOf(dsh, sessionId, content)
    const typed = typedIn(dsh, sessionId)
    guarded(() => localStorage.setItem(keyOf(sessionId), JSON.stringify({ turn, text: typed.text })))
    editingIn(sessionId).set({ turn, typed })
    composer.write(prompt)
  }
  composer.focus()
}

export function endEditing(dsh: ClientAdapter, sessionId: string) {
  dsh.composer(sessionId).write(typedIn(dsh, sessionId))
  editingIn(sessionId).set(undefined)
  guarded(() => localStorage.removeItem(keyOf(sessionId)))
}
