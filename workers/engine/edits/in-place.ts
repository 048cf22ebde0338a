// Edits that a live session takes as replacements: the same message again, under the same id, with new content.
import type { CardEdit, Target } from '../api/edits.ts'
import type { Dialect } from '../format/dialect.ts'
import type { Message } from '../format/events.ts'
import { contentOf, editProblem, fingerprintOf, patchBlocks, refuseOn } from './content.ts'

export interface StoredEvent {
  type: string
  seq: number
  data: unknown
}

/** What undoes a replacement. It holds no text, so a secret is not copied anywhere else. */
export interface Swap extends Target {
  before: string
  after: string
}

export interface Replacement {
  type: string
  data: unknown
  /** The seq of the event that it hides. */
  hides: number
  swap: Swap
}

const TYPE_OF_KIND: Partial<Record<Target['kind'], string>> = { user: 'user/message', tool: 'tool/result' }

function messageIn({ type, data }: StoredEvent) {
  if (type === 'user/message') return data as Message
  return type === 'tool/result' ? (data as { message: Message }).message : undefined
}

function holderIn(event: StoredEvent, dialect: Dialect) {
  const message = messageIn(event) as Message
  return event.type === 'tool/result' ? dialect.outputOf(message) : message
}

function finderIn(events: readonly StoredEvent[]) {
  const byId = new Map<string | undefined, StoredEvent[]>()
  for (const event of events) {
    const id = messageIn(event)?.id
    if (id && !byId.get(id)?.push(event)) byId.set(id, [event])
  }
  return ({ kind, messageId }: Target) => byId.get(messageId)?.filter(({ type }) => type === TYPE_OF_KIND[kind]) ?? []
}

/** `surface` holds the events that the model sees. Throws `Refused` unless every edit fits. */
export function planReplacements(surface: readonly StoredEvent[], edits: CardEdit[], dialect: Dialect): Replacement[] {
  const versionsOf = finderIn(surface)
  return edits.map((edit) => {
    const { kind, messageId, callId, patch = {} } = edit
    const [event] = versionsOf(edit)
    if (!event) return refuseOn(editProblem(edit, undefined)) as never
    const copy = structuredClone(event)
    const holder = holderIn(copy, dialect)
    const current = contentOf(holder.content)
    refuseOn(editProblem(edit, current))
    holder.content = patchBlocks(holder.content, patch)
    const swap = {
      kind,
      messageId,
      callId,
      before: fingerprintOf(current),
      after: fingerprintOf(contentOf(holder.content)),
    }
    return { type: event.type, data: copy.data, hides: event.seq, swap }
  })
}

/** Brings back the versions that `swaps` hid. They are still among `events`. */
export function planReversal(
  events: readonly StoredEvent[],
  surface: readonly StoredEvent[],
  swaps: Swap[],
  dialect: Dialect,
): Replacement[] {
  const [versionsOf, liveOf] = [finderIn(events), finderIn(surface)]
  const has = (fingerprint: string) => (event: StoredEvent) =>
    fingerprintOf(contentOf(holderIn(event, dialect).content)) === fingerprint
  return swaps.map((swap) => {
    const [live] = liveOf(swap)
    const earlier = versionsOf(swap).findLast(has(swap.before))
    if (!live || !earlier || !has(swap.after)(live))
      return refuseOn({ code: live ? 'edit-changed' : 'edit-gone', params: {} }) as never
    const reversed = { ...swap, before: swap.after, after: swap.before }
    return { type: earlier.type, data: structuredClone(earlier.data), hides: live.seq, swap: reversed }
  })
}
