// Edits that a live session takes as replacements: the same message again, under the same id, with new content.
import type { CardEdit, Swap, Target } from '../api/edits.ts'
import type { LoggedEvent } from '../branch/turns.ts'
import type { Dialect } from '../format/dialect.ts'
import type { Message } from '../format/events.ts'
import { Refused } from '../limits.ts'
import { contentOf, editProblem, fingerprintOf, patchBlocks, refuseOn } from './content.ts'
import { messageIn } from '../api/edit-mark.ts'

export interface Replacement {
  event: Omit<LoggedEvent, 'seq' | 'time'>
  swap: Swap
}

const TYPE_OF_KIND: Partial<Record<Target['kind'], string>> = { user: 'user/message', tool: 'tool/result' }

/** A session's events, and the seqs of those that the model sees. Its methods throw `Refused`. */
export class LiveContext {
  readonly #versions = new Map<string, LoggedEvent[]>()
  readonly #surface: Set<number>
  readonly #dialect: Dialect
  readonly #lastSeq: number

  constructor(events: readonly LoggedEvent[], surface: readonly number[], dialect: Dialect) {
    for (const event of events) {
      const id = messageIn(event)?.id
      if (id && !this.#versions.get(id)?.push(event)) this.#versions.set(id, [event])
    }
    this.#surface = new Set(surface)
    this.#dialect = dialect
    this.#lastSeq = events.length - 1
  }

  replace(edit: CardEdit): Replacement {
    const copy = structuredClone(this.#liveVersionOf(edit))
    const holder = this.#holderIn(copy)
    refuseOn(editProblem(edit, contentOf(holder.content)))
    holder.content = patchBlocks(holder.content, edit.patch ?? {})
    return this.#replacement(edit, copy)
  }

  /** Brings back the version that `swap` hid, which is still in the log. */
  reverse(swap: Swap): Replacement {
    const isIntact = this.#fingerprintOf(this.#liveVersionOf(swap)) === swap.after
    const earlier = this.#versionsOf(swap).findLast((event) => this.#fingerprintOf(event) === swap.before)
    if (!isIntact || !earlier) throw new Refused('edit-changed')
    return this.#replacement(swap, structuredClone(earlier))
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

  #liveVersionOf(target: Target) {
    const live = this.#versionsOf(target).find(({ seq }) => this.#surface.has(seq))
    const isPluginMessage = live && target.kind === 'user' && messageIn(live)?.source.kind !== 'user'
    if (!live || isPluginMessage) throw new Refused('edit-gone')
    return live
  }

  #holderIn(event: LoggedEvent) {
    const message = messageIn(event) as Message
    return event.type === 'tool/result' ? this.#dialect.outputOf(message) : message
  }

  #fingerprintOf(event: LoggedEvent) {
    return fingerprintOf(contentOf(this.#holderIn(event).content))
  }
}
