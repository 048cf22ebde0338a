// The page's part in keeping one row for a conversation. The Host does the archiving.
import type { Block } from '../../../workers/engine/api/messages.ts'
import type { ClientAdapter, Draft } from '../adapter.ts'
import { draftOf } from '../draft.ts'
import { guarded } from '../Guard.tsx'
import { ask } from '../hooks.ts'
import { arrive, type PagerPlace } from './arrival.ts'
import { setTyped, typedIn } from './editing.ts'

const NOTHING: Draft = { text: '', files: [] }
const GAP = '\n\n'

/** By session, the prompt that Undo put into its composer. */
const givenBack = new Map<string, Draft>()

/** Two pages may hold the same draft, and each brings its own along. */
const joined = (first: Draft, second: Draft): Draft => ({
  text: [...new Set([first.text, second.text])].filter(Boolean).join(GAP),
  files: [...first.files, ...second.files],
})

/** Takes what the user has typed out of a session, all but `staying` if that still stands unchanged at its start. */
function takeTyped(dsh: ClientAdapter, sessionId: string, staying = NOTHING) {
  const { text, files } = typedIn(dsh, sessionId)
  const left = staying.text && (text + GAP).startsWith(staying.text + GAP) ? staying.text : ''
  const taken = {
    text: left ? text.slice((left + GAP).length) : text,
    files: files.filter((file) => !staying.files.includes(file)),
  }
  if (!taken.text && taken.files.length === 0) return undefined
  setTyped(dsh, sessionId, { text: left, files: files.filter((file) => staying.files.includes(file)) })
  return taken
}

/** What the user has typed goes along between attempts, because the one that is left gets archived. */
async function move(dsh: ClientAdapter, to: string, from?: string, pager?: PagerPlace, isBranch = false) {
  const { replaces, seq } = await ask(dsh, 'attempts.visit', { sessionId: to, from, turn: pager?.turn })
  let typed: Draft | undefined
  async function leave() {
    if (!from || from !== replaces) return
    typed = guarded(() => takeTyped(dsh, from, isBranch ? undefined : givenBack.get(from)))
    // DSH stores the draft of the open session, once it has drawn it.
    if (typed) await new Promise((resolve) => setTimeout(resolve))
  }
  if (to !== from) arrive(to, pager)
  let shown = from
  try {
    await dsh.openSession(to, replaces ? { from: replaces, seq, leave } : undefined)
    shown = to
  } finally {
    if (typed && shown) setTyped(dsh, shown, joined(typedIn(dsh, shown), typed))
  }
}

/** The one way to open a session. `pager` is the one that leads there. */
export const moveTo = (dsh: ClientAdapter, to: string, pager?: PagerPlace, from = dsh.shownSession()) =>
  move(dsh, to, from, pager)

/** Opens a new branch, and takes along all that the composer holds. */
export const moveToBranch = (dsh: ClientAdapter, from: string, to: string) => move(dsh, to, from, undefined, true)

/** Opens a new branch with `content` of a prompt in `from` added to its composer. */
export async function openWithPrompt(dsh: ClientAdapter, to: string, from: string, content: Block[]) {
  const added = await draftOf(dsh, from, content)
  await moveToBranch(dsh, from, to)
  const composer = dsh.composer(to)
  composer.write(joined(added, composer.read()))
  givenBack.set(to, added)
  if (added.lost) composer.warn(added.lost)
  composer.focus()
}

/** Tells the Host which session is in view, and follows the conversation if it has moved on in another page. */
export function followConversation(dsh: ClientAdapter) {
  let watched: string | undefined
  let following: string | undefined
  async function follow(from: string) {
    const { current, isArchived } = await ask(dsh, 'conversations.of', { sessionId: from })
    if (!isArchived && (dsh.shownSession() ?? from) === from) await moveTo(dsh, current, undefined, from)
  }
  function look() {
    // DSH may have closed it already, because it was archived.
    const sessionId = dsh.shownSession() ?? watched
    const isArchived = sessionId !== undefined && dsh.isArchived(sessionId)
    if (isArchived && sessionId !== following) follow(sessionId).catch(console.error)
    if (sessionId && !isArchived && sessionId !== watched) void dsh.call('attempts.shown', { sessionId })
    following = isArchived ? sessionId : undefined
    watched = dsh.shownSession()
  }
  look()
  dsh.listVersion.subscribe(look)
}
