// Follows each edited message through its replacements, to learn what the model sees of it in the end.
import { isGapNote } from '../api/context.ts'
import { type CardEdit, keyOf } from '../api/edits.ts'
import type { Dialect } from '../format/dialect.ts'
import { type Entry, isReplacement, messageOf } from '../format/events.ts'
import { hiddenBy } from '../session/surface.ts'
import { contentOf, editProblem, refuseOn } from './content.ts'

export const KINDS_OF_EVENT: Partial<Record<string, CardEdit['kind'][]>> = {
  'user/message': ['user', 'injected', 'compaction'],
  'assistant/message': ['assistant', 'reasoning'],
  'tool/result': ['tool'],
}

/** The id that a message has now, by the id of an earlier version. Some plugins give each version its own. */
export type Aliases = Map<string, string>

export class Versions {
  readonly #edits = new Map<string, CardEdit>()
  readonly #ids = new Set<string>()
  readonly #aliases: Aliases
  readonly #dialect: Dialect
  readonly #idOfSeq = new Map<number, string>()
  /** The ids that each user message had before. */
  readonly #earlierIds = new Map<string, string[]>()
  readonly #latest = new Map<CardEdit, { seq: number; problem: ReturnType<typeof editProblem> }>()
  readonly #hidden = new Set<number>()

  /** Adds to `aliases` what it finds out too late for this pass. */
  constructor(edits: CardEdit[], aliases: Aliases, dialect: Dialect) {
    for (const edit of edits) {
      this.#edits.set(keyOf(edit), edit)
      this.#ids.add(edit.messageId)
    }
    this.#aliases = aliases
    this.#dialect = dialect
  }

  editsOf(kind: Entry['kind'], id: string): CardEdit[] {
    const messageId = this.#aliases.get(id) ?? id
    if (!this.#ids.has(messageId)) return []
    return (KINDS_OF_EVENT[kind] ?? []).flatMap((kind) => this.#edits.get(keyOf({ kind, messageId })) ?? [])
  }

  /** Call for every entry, before it is changed. */
  see(entry: Entry) {
    const message = messageOf(entry)
    if (!message) return
    const { id } = message
    const isSummary = isReplacement(entry) && !this.#isNewVersion(entry)
    for (const seq of hiddenBy(entry)) this.#hidden.add(seq)
    if (entry.kind === 'user/message') {
      const before = isReplacement(entry) && !isSummary ? this.#idOfSeq.get(entry.op.start) : undefined
      if (before && before !== id) this.#earlierIds.set(id, [before, ...(this.#earlierIds.get(before) ?? [])])
      if (!isSummary) this.#idOfSeq.set(entry.seq, id)
    }
    for (const edit of this.editsOf(entry.kind, id)) {
      const { content } = entry.kind === 'tool/result' ? this.#dialect.outputOf(message) : message
      const isOtherCall = entry.kind === 'tool/result' && message.source.callId !== edit.callId
      const current = isOtherCall ? undefined : contentOf(content, edit.kind === 'reasoning' ? 'reasoning' : 'text')
      this.#latest.set(edit, { seq: entry.seq, problem: editProblem(edit, current, isSummary) })
    }
  }

  #isNewVersion(entry: Entry & { op: { start: number; end: number } }) {
    if (entry.kind !== 'user/message') return true
    const { start, end } = entry.op
    const isStandIn = this.#dialect.isCheckpoint(entry.data.source) || isGapNote(entry.data.id)
    return start === end && this.#idOfSeq.has(start) && !isStandIn
  }

  /** Refuses the batch unless every edit still fits its message. */
  check() {
    for (const edit of this.#edits.values()) {
      const latest = this.#latest.get(edit)
      refuseOn(latest && !this.#hidden.has(latest.seq) ? latest.problem : editProblem(edit, undefined))
      for (const id of this.#earlierIds.get(edit.messageId) ?? []) this.#aliases.set(id, edit.messageId)
    }
  }
}
