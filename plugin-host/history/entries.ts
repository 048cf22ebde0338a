// Our part of an entry in the store's history, and the list that the workbench shows.
import * as v from 'valibot'
import type { HistoryEntry, Json } from '../checkpoints/types.ts'
import type { Host } from '../host.ts'
import { badRequest } from '../protocol/refusals.ts'
import type { HistoryItem } from '../protocol/rollback.ts'
import { capped } from '../turns/excerpts.ts'
import { alreadyUndone, must } from '../turns/refusals.ts'
import { warn } from '../warn.ts'

const VERSION = 1

const text = v.optional(v.string())
const details = v.object({
  version: v.literal(VERSION),
  kind: v.picklist(['undo', 'resend', 'switch', 'revert-changes', 'revert', 'edit', 'repair']),
  variant: v.optional(v.picklist(['inject', 'import', 'free', 'restore', 'file', 'hunk'])),
  title: text,
  subject: text,
  /** The sessions shown before and after. A repair has no `from`, and undoing one no `to`. */
  chat: v.optional(v.object({ from: text, to: text })),
  /** The session whose pin and reminders a repair took over. It may be one that DSH cannot load. */
  original: text,
  /** The prompts whose changes left the workspace, and those whose changes came into it. */
  work: v.optional(v.object({ removed: v.array(v.string()), added: v.array(v.string()) })),
  /** Exists once the chat has been changed. After a kill, it decides whether the files stay restored. */
  proof: v.optional(v.object({ sessionId: v.string(), messageId: text })),
})
export type Details = Omit<v.InferOutput<typeof details>, 'version'>

export const stored = (fields: Details) => ({ version: VERSION, ...fields })

/** Undefined for an entry of a later version. */
export function detailsOf(entry: HistoryEntry): Details | undefined {
  const parsed = v.safeParse(details, entry.details)
  return parsed.success ? parsed.output : undefined
}

/** Lists something that wrote no files, and gives its id. It has happened by now, so a failure is only logged. */
export async function addToHistory(
  { dsh, checkpoints }: Host,
  place: { workspace?: string; sessionId: string; undoes?: string },
  fields: Details & { change?: Json },
) {
  const workspace = place.workspace ?? dsh.dataFolder
  const added = await checkpoints.addHistory({ ...place, workspace, action: fields.kind, details: stored(fields) })
  if (added.ok) return added.entry.id
  warn('adding to the history', added.message)
  return undefined
}

/** Newest first. */
export function itemsOf(entries: HistoryEntry[]) {
  const undone = new Set<string>()
  return entries.flatMap((entry): HistoryItem[] => {
    const { id, time, workspace, sessionId, pruned, undoes } = entry
    // An undo that was itself undone no longer counts.
    if (undoes && entry.state === 'done' && !undone.has(id)) undone.add(undoes)
    const known = detailsOf(entry)
    if (!known || entry.state === 'reverted') return []
    const { kind, variant, title, subject, chat } = known
    const state = undone.has(id) ? 'undone' : entry.state
    const own = entry.files.filter(({ path }) => !path.split('/').slice(0, -1).includes('.git'))
    const restored = { files: capped(own), ...(own.length < entry.files.length && { changesGit: true }) }
    // An interrupted restore never got as far as the chat.
    const shown = entry.state === 'interrupted' ? undefined : chat
    return [{ id, time, workspace, sessionId, pruned, kind, variant, title, subject, chat: shown, ...restored, state }]
  })
}

/** Refuses an entry that is unknown or has been undone. */
export async function findUndoable({ checkpoints }: Host, entryId: string) {
  const { entries } = await must(checkpoints.history())
  const entry = entries.find(({ id }) => id === entryId)
  const item = itemsOf(entries).find(({ id }) => id === entryId)
  if (!entry || !item) throw badRequest(`the history has no entry "${entryId}"`)
  if (item.state === 'undone') throw alreadyUndone()
  return { entry, item }
}

export const isUndoable = ({ kind, state }: HistoryItem) => kind !== 'revert' && state !== 'undone'

/** The entries of restores that the session took part in, newest first. */
export async function restoresOf({ checkpoints }: Host, sessionId: string) {
  const { entries } = await must(checkpoints.history())
  return itemsOf(entries).filter(
    ({ kind, chat, ...item }) =>
      kind !== 'edit' && kind !== 'repair' && [item.sessionId, chat?.from, chat?.to].includes(sessionId),
  )
}
