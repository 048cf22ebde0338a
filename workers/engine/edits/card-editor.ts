// Card edits as a rewrite: each reaches its message, that message's earlier versions, and every copy of either.
import type { Batch, CardEdit } from '../api/edits.ts'
import type { Message } from '../api/messages.ts'
import type { Dialect } from '../format/dialect.ts'
import { type Entry, type EntryOf, markChanged, messageOf, type Reply } from '../format/events.ts'
import { sameJson } from '../json.ts'
import { FORGE } from '../mend/context.ts'
import type { Transform } from '../rewrite/rewriter.ts'
import { textOf, textsOf } from '../session/text.ts'
import { patchBlocks, refuseOn } from './content.ts'
import { Copies, rewords } from './copies.ts'
import { argumentTexts, LostText } from './lost-text.ts'
import { keepsSnapshots } from './mentioned-sessions.ts'
import { Records } from './records.ts'
import { editedReply, replyProblem, restate } from './replies.ts'
import { restateSource } from './restate.ts'
import { scrubber } from './scrub.ts'
import { type Aliases, Versions } from './versions.ts'

export class CardEditor implements Transform {
  /** The seq of the first message that changed. */
  firstChange = Infinity
  /** Replies whose usage the user has set. */
  readonly counted = new WeakSet<Reply>()
  readonly #restated = new WeakSet<Reply>()
  readonly #dialect: Dialect
  readonly #versions: Versions
  readonly #records: Records
  readonly #copies: Copies
  readonly #lost = new LostText()
  /** What each edited prompt said when it was queued. */
  readonly #queued = new Map<string, string>()
  /** What led up to a step waits for it, because a command or a plugin may log a prompt ahead of its message. */
  #held: Entry[] = []
  readonly #scrubbers: Transform['segment'][]
  readonly #ofCall: (callId: string) => CardEdit | undefined

  constructor({ edits, scrubs }: Batch, aliases: Aliases, dialect: Dialect) {
    const byCall = new Map(edits.filter(({ kind }) => kind === 'tool').map((edit) => [edit.callId, edit]))
    this.#ofCall = (callId) => byCall.get(callId)
    this.#dialect = dialect
    this.#versions = new Versions(edits, aliases, dialect)
    this.#records = new Records(this.#lost, (id) => rewords(this.#ofCall(id)), dialect)
    this.#copies = new Copies(this.#ofCall, this.#records)
    this.#scrubbers = scrubs.map((scrub) => scrubber(scrub, dialect))
  }

  /** A find and replace must see every text. */
  resume() {
    this.#records.hasMissedStart = true
    return this.#scrubbers.length === 0
  }

  segment(entries: Entry[]) {
    for (const entry of entries) this.#held.push(entry)
    return entries.at(-1)?.kind === 'step/end' ? this.release() : []
  }

  finish() {
    const rest = this.release()
    this.#versions.check()
    return rest
  }

  /** Edits what is held. */
  release() {
    const entries = this.#held
    this.#held = []
    this.#lost.nextStep(entries)
    const prompts = entries.flatMap((entry) =>
      entry.kind === 'user/message' ? [{ entry, logged: textOf(entry.data.content) }] : [],
    )
    for (const entry of entries) this.#versions.see(entry)
    for (const scrub of this.#scrubbers) scrub(entries)
    const gone = new Set(entries.filter((entry) => entry.kind !== 'chunk' && !this.#edit(entry, entries)))

    const isEdited = ({ data }: EntryOf<'user/message'>) => this.#versions.editsOf('user/message', data.id).length > 0
    for (const [at, { entry, logged }] of prompts.entries()) {
      const before = this.#queued.get(entry.data.id) ?? logged
      const after = gone.has(entry) ? '' : textOf(entry.data.content)
      if (after !== before || gone.has(entry)) this.#copies.prompts.set(entry.seq, { before, after })
      // A find and replace that changes a session's name in both has not taken the mention out.
      const next = prompts[at + 1]?.entry
      if (next && isEdited(entry) && !isEdited(next) && !keepsSnapshots(next, after)) gone.add(next)
    }
    const changed = entries.find((entry) => messageOf(entry) && (gone.has(entry) || entry.state === 'changed'))
    this.firstChange = Math.min(this.firstChange, changed?.seq ?? Infinity)
    const kept = this.#withoutLeftovers(entries, gone)
    const isStepEmptied = gone.size > 0 && kept.at(-2)?.kind === 'step/start' && kept.at(-1)?.kind === 'step/end'
    return isStepEmptied ? kept.slice(0, -2) : kept
  }

  /** False if the entry goes. */
  #edit(entry: Entry, segment: Entry[]): boolean {
    const edits = this.#versions.editsOf(entry.kind, messageOf(entry)?.id ?? '')
    if (edits.some(({ excluded, patch }) => excluded ?? patch?.dropped)) this.#copies.thinned.add(entry.seq)
    switch (entry.kind) {
      case 'agent/inbox/spliced':
        // The entry stays, emptied if need be, because later splices count places in the queue.
        for (const copy of entry.data.inserted) this.#editUserMessage(copy, entry)
        return true
      case 'user/message':
        if (edits[0]) this.#editUserMessage(entry.data, entry)
        if (edits[0]?.kind === 'compaction') restateSummary(entry, segment)
        return !edits[0]?.excluded
      case 'assistant/message':
        return this.#editReply(entry, edits)
      case 'tool/call':
        return this.#editStart(entry)
      case 'tool/result':
        return !edits[0] || this.#editResult(entry, edits[0])
      default:
        return true
    }
  }

  #editUserMessage(message: Message, holder: Entry) {
    const [edit] = this.#versions.editsOf('user/message', message.id)
    if (!edit) return
    if (holder.kind === 'agent/inbox/spliced') this.#queued.set(message.id, textOf(message.content))
    const before = textsOf(message.content)
    message.content = edit.excluded ? [] : patchBlocks(message.content, edit.patch ?? {})
    this.#lost.note(before, textsOf(message.content), edit.kind !== 'user')
    // Otherwise Retry would take the emptied queue entry for a prompt to send again.
    if (edit.excluded) message.source = this.#dialect.pluginSource(FORGE)
    restateSource(message)
    markChanged(holder)
  }

  #editReply(reply: Reply, edits: CardEdit[]) {
    const { message } = reply.data
    const [reasoning, assistant] = ['reasoning', 'assistant'].map((kind) => edits.find((edit) => edit.kind === kind))
    const content = editedReply(message.content, { reasoning, assistant, ofCall: this.#ofCall })
    if (!edits.length && sameJson(content, message.content)) return true
    refuseOn(replyProblem(content, reasoning))
    this.#lost.note(textsOf(message.content), textsOf(content))
    message.content = content
    restate(reply, { reasoning, assistant })
    this.#restated.add(reply)
    if (edits.some(({ patch }) => patch?.usage)) this.counted.add(reply)
    return content.length > 0
  }

  #editStart(start: EntryOf<'tool/call'>) {
    const edit = this.#ofCall(start.data.callId)
    if (!edit) return true
    const { name = start.data.name, arguments: args = start.data.arguments } = edit.patch ?? {}
    this.#lost.note(argumentTexts(start.data.arguments), edit.excluded ? [] : argumentTexts(args))
    if (edit.excluded) return false
    Object.assign(start.data, { name, arguments: args.toWellFormed() })
    markChanged(start)
    return true
  }

  #editResult(result: EntryOf<'tool/result'>, edit: CardEdit) {
    const { patch = {}, excluded } = edit
    const output = this.#dialect.outputOf(result.data.message)
    const before = textsOf(output.content)
    output.content = patchBlocks(output.content, patch)
    this.#lost.note(before, excluded ? [] : textsOf(output.content), true)
    if (patch.isError !== undefined) output.isError = patch.isError
    // DSH knows a call that never started by the exact words of its result.
    const isNotStarted = result.data.error?.code === 'TOOL_NOT_STARTED'
    if (patch.isError === false || (isNotStarted && rewords(edit))) delete result.data.error
    // What a tool keeps for display repeats its output and its arguments, in a shape of its own.
    if (rewords(edit) || patch.name !== undefined) delete result.data.meta
    markChanged(result)
    return !excluded
  }

  #withoutLeftovers(entries: Entry[], gone: Set<Entry>) {
    // Attempts that failed have streamed much the same words as the reply.
    const isRestated = entries.some((entry) => entry.kind === 'assistant/message' && this.#restated.has(entry))
    return entries.filter((entry, at) => {
      if (entry.kind === 'chunk' || entry.kind === 'assistant/attempt') return !isRestated
      const next = entries[at + 1]
      if (entry.kind === 'compaction/prune' && next && gone.has(next)) return false
      return !gone.has(entry) && this.#copies.keeps(entry)
    })
  }
}

function restateSummary({ data: { source, content } }: EntryOf<'user/message'>, segment: Entry[]) {
  for (const entry of segment) {
    if (entry.kind !== 'compaction/summary' || entry.data.compactionId !== source.compactionId) continue
    Object.assign(entry.data, { summary: content }, 'rawOutput' in entry.data && { rawOutput: content })
    markChanged(entry)
  }
}
