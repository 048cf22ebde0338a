// Edit prompt borrows the composer. The branch is made only on sending, so giving up leaves nothing behind.
import type { ClientAdapter, Draft } from '../adapter.ts'
import { attachmentIdOf, draftOf } from '../draft.ts'
import { guarded } from '../Guard.tsx'
import { ask } from '../hooks.ts'
import { storesBySession } from '../store.ts'

interface Editing {
  turn: number
  /** What the composer held before. */
  typed: Draft
  /** After a reload, the ids of the prompt's attachments that have yet to return to the composer. */
  missing?: string[]
  /** The prompt as it came into the composer. A reload forgets it. */
  unchanged?: Draft
  /** Another turn that the user wants to edit, which would cost the changes to this one. */
  wanted?: number
}

// DSH keeps a draft's text over a reload, so the edit, its attachments and the text that it set aside must last as long.
const keyOf = (sessionId: string) => `message-forge:editing:v1:${sessionId}`

function load(sessionId: string): Editing | undefined {
  const stored = JSON.parse(localStorage.getItem(keyOf(sessionId)) ?? 'null') as {
    turn: number
    text: string
    attached?: string[]
  } | null
  return stored ? { turn: stored.turn, typed: { text: stored.text, files: [] }, missing: stored.attached } : undefined
}

export const editingIn = storesBySession((sessionId) => guarded(() => load(sessionId)))

/** Call it whenever the composer changes. */
export function saveEditing(dsh: ClientAdapter, sessionId: string) {
  const editing = editingIn(sessionId).get()
  if (!editing || editing.missing) return
  const { files } = dsh.composer(sessionId).read()
  const stored = {
    turn: editing.turn,
    text: editing.typed.text,
    attached: files.flatMap((file) => attachmentIdOf(file) ?? []),
  }
  guarded(() => localStorage.setItem(keyOf(sessionId), JSON.stringify(stored)))
}

export async function restoreAttachments(dsh: ClientAdapter, sessionId: string) {
  const store = editingIn(sessionId)
  const editing = store.get()
  const missing = editing?.missing
  if (!missing) return
  const { content } = await ask(dsh, 'turn.prompt', { sessionId, turn: editing.turn })
  const wanted = content.filter((block) => 'attachment' in block && missing.includes(block.attachment.attachmentId))
  const { files, lost } = await draftOf(dsh, sessionId, wanted)
  const latest = store.get()
  if (latest?.missing !== missing) return
  const composer = dsh.composer(sessionId)
  const draft = composer.read()
  if (files.length > 0) composer.write({ ...draft, files: [...files, ...draft.files] })
  if (lost) composer.warn(lost)
  store.set({ ...latest, missing: undefined })
}

/** The user's own draft, whether or not an edit has set it aside. */
export const typedIn = (dsh: ClientAdapter, sessionId: string) =>
  editingIn(sessionId).get()?.typed ?? dsh.composer(sessionId).read()

export function setTyped(dsh: ClientAdapter, sessionId: string, typed: Draft) {
  const store = editingIn(sessionId)
  const editing = store.get()
  if (editing) store.set({ ...editing, typed })
  else dsh.composer(sessionId).write(typed)
  saveEditing(dsh, sessionId)
}

const isSame = (one: Draft, other?: Draft) =>
  one.text === other?.text &&
  one.files.length === other.files.length &&
  one.files.every((file) => other.files.includes(file))

/** Puts a turn's prompt into the composer, in place of any other that is being edited. */
export async function takePrompt(dsh: ClientAdapter, sessionId: string, turn: number) {
  const composer = dsh.composer(sessionId)
  const { content } = await ask(dsh, 'turn.prompt', { sessionId, turn })
  const prompt = await draftOf(dsh, sessionId, content)
  editingIn(sessionId).set({ turn, typed: typedIn(dsh, sessionId), unchanged: prompt })
  composer.write(prompt)
  if (prompt.lost) composer.warn(prompt.lost)
  saveEditing(dsh, sessionId)
  composer.focus()
}

export async function beginEditing(dsh: ClientAdapter, sessionId: string, turn: number) {
  const [composer, store] = [dsh.composer(sessionId), editingIn(sessionId)]
  const editing = store.get()
  if (!editing || (editing.turn !== turn && isSame(composer.read(), editing.unchanged)))
    return takePrompt(dsh, sessionId, turn)
  store.set({ ...editing, wanted: editing.turn === turn ? undefined : turn })
  if (editing.turn === turn) composer.focus()
}

export function endEditing(dsh: ClientAdapter, sessionId: string) {
  dsh.composer(sessionId).write(typedIn(dsh, sessionId))
  editingIn(sessionId).set(undefined)
  guarded(() => localStorage.removeItem(keyOf(sessionId)))
}
