// Edits that a live session takes as replacements: the same message again, under the same id, with new content.
import type { CardEdit, Swap, Target } from '../api/edits.ts'
import type { LoggedEvent, Message } from '../api/messages.ts'
import type { Header } from '../api/types.ts'
import type { Dialect } from '../format/dialect.ts'
import { isOwnMarker } from '../format/references.ts'
import { dialectOf } from '../format/versions.ts'
import { Refused } from '../refused.ts'
import { messageIn } from '../session/edit-mark.ts'
import { dataOf } from '../session/turns.ts'
import { contentOf, editProblem, fingerprintOf, patchBlocks, refuseOn } from './content.ts'

export interface Replacement {
  event: Omit<LoggedEvent, 'seq' | 'time'>
  swap: Swap
}

const TYPE_OF_KIND: Partial<Record<Target['kind'], string>> = { user: 'user/message', tool: 'tool/result' }

/** Each message's events, oldest first. */
export function versionsById(events: readonly LoggedEvent[]) {
  const versions = new Map<string, LoggedEvent[]>()
  for (const event of events) {
    const id = messageIn(event)?.id
    if (id && !versions.get(id)?.push(event)) versions.set(id, [event])
  }
  return versions
}

export function holderIn(event: LoggedEvent, dialect: Dialect) {
  const message = messageIn(event) as Message
  return event.type === 'tool/result' ? dialect.outputOf(message) : message
}

/** Whether DSH's upload of the log has yet to reach what one of these messages says now. */
export function awaitsUpload({ header, events }: { header: Header; events: readonly LoggedEvent[] }, ids: string[]) {
  const receipts = events.flatMap((event) => dataOf(event, 'session-log-deepseek/delivery-accepted') ?? [])
  const { throughSeq = -1 } =
    receipts.findLast((receipt) => receipt.sessionId === header.id && isOwnMarker(receipt, header.version)) ?? {}
  const versions = versionsById(events)
  const said = (event: LoggedEvent) => fingerprintOf(contentOf(holderIn(event, dialectOf(header.version)).content))
  return ids.some((id) => {
    const all = versions.get(id) ?? []
    const last = all.at(-1)
    return last && !all.some((event) => event.seq <= throughSeq && said(event) === said(last))
  })
}

/** A session's events, and the seqs of those that the model sees. Its methods throw `Refused`. */
export class LiveContext {
  readonly #versions: Map<string, LoggedEvent[]>
  readonly #surface: Set<number>
  readonly #dialect: Dialect
  readonly #lastSeq: number

  constructor(events: readonly LoggedEvent[], surface: readonly number[], dialect: Dialect) {
    this.#versions = versionsById(events)
    this.#surface = new Set(surface)
    this.#dialect = dialect
    this.#lastSeq = events.length - 1
  }

  replace(edit: CardEdit): Replacement {
    const copy = structuredClone(this.#liveVersionOf(edit))
    const holder = holderIn(copy, this.#dialect)
    refuseOn(editProblem(edit, contentOf(holder.content)))
    holder.content = patchBlocks(holder.content, edit.patch ?? {})
    return this.#replacement(edit, copy)
  }

  /** Brings back the version that `swap` hid. A branch has no copy of it, and takes it from the edited session. */
  reverse(swap: Swap, edited: LiveContext = this): Replacement {
    const copy = structuredClone(this.#liveVersionOf(swap))
    const earlier = edited.#versionLike(swap, swap.before)
    if (this.#fingerprintOf(copy) !== swap.after || !earlier) throw new Refused('edit-changed')
    // DSH lets a replacement change only the content, and a branch has dropped the metadata that repeated it.
    holderIn(copy, this.#dialect).content = structuredClone(holderIn(earlier, edited.#dialect).content)
    return this.#replacement(swap, copy)
  }

  /** The swaps of the messages that this session has, or none if the edit never reached it. */
  inherited(swaps: Swap[]) {
    const wasReached = swaps.some((swap) => this.#versionLike(swap, swap.after))
    return wasReached ? swaps.filter((swap) => this.#versionsOf(swap).length > 0) : []
  }

  /**
   * A log takes no field of ours, so the citations tell the chat what it needs: the first is the message that it shows,
   * and one later than the hidden version says that the model now sees something else.
   */
  #replacement({ kind, messageId, callId }: Target, next: LoggedEvent): Replacement {
    const live = this.#liveVersionOf({ kind, messageId })
    const [shown = live] = this.#versionsOf({ kind, messageId })
    const [before, after] = [this.#fingerprintOf(live), this.#fingerprintOf(next)]
    const mark = after === this.#fingerprintOf(shown) ? [] : [this.#lastSeq]
    const [startKey, endKey] = this.#dialect.replaceKeys
    const event = {
      type: next.type,
      data: next.data,
      surfaceOp: { op: 'replace', [startKey]: live.seq, [endKey]: live.seq },
      sourceEventSeqs: [...new Set([shown.seq, live.seq, ...mark])],
    }
    return { event, swap: { kind, messageId, ...(callId && { callId }), before, after } }
  }

  #versionsOf({ kind, messageId }: Target) {
    return this.#versions.get(messageId)?.filter(({ type }) => type === TYPE_OF_KIND[kind]) ?? []
  }

  #versionLike(target: Target, fingerprint: string) {
    return this.#versionsOf(target).findLast((event) => this.#fingerprintOf(event) === fingerprint)
  }

  #liveVersionOf(target: Target) {
    const live = this.#versionsOf(target).find(({ seq }) => this.#surface.has(seq))
    const isPluginMessage = live && target.kind === 'user' && messageIn(live)?.source.kind !== 'user'
    if (!live || isPluginMessage) throw new Refused('edit-gone')
    return live
  }

  #fingerprintOf(event: LoggedEvent) {
    return fingerprintOf(contentOf(holderIn(event, this.#dialect).content))
  }
}
