// Card edits as a rewrite: each reaches its message, that message's earlier versions, and every copy of either.
import type { Batch, CardEdit } from '../api/edits.ts'
import type { Dialect } from '../format/dialect.ts'
import { type Entry, type EntryOf, markChanged, type Message, messageOf, type Reply } from '../format/events.ts'
import { FORGE } from '../mend/context.ts'
import type { Transform } from '../rewrite/rewriter.ts'
import { sameJson } from '../rows/json.ts'
import { patchBlocks, refuseOn } from './content.ts'
import { Copies, restateSource, rewords, textOf } from './copies.ts'
import { editedReply, replyProblem, restate } from './replies.ts'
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
  readonly #copies: Copies
  readonly #scrubbers: Transform['segment'][]
  readonly #ofCall: (callId: string) => CardEdit | undefined

  constructor({ edits, scrubs }: Batch, aliases: Aliases, dialect: Dialect) {
    const byCall = new Map(edits.filter(({ kind }) => kind === 'tool').map((edit) => [edit.callId, edit]))
    this.#ofCall = (callId) => byCall.get(callId)
    this.#dialect = dialect
    this.#versions = new Versions(edits, aliases, dialect)
    this.#copies = new Copies(this.#ofCall)
    this.#scrubbers = scrubs.map((scrub) => scrubber(scrub, dialect))
  }

  segment(entries: Entry[]) {
    const prompts = entries.flatMap((entry) =>
      entry.kind === 'user/message' ? [{ entry, before: textOf(entry.data) }] : [],
    )
    for (const entry of entries) this.#versions.see(entry)
    for (const scrub of this.#scrubbers) scrub(entries)
    const gone = new Set(entries.filter((entry) => entry.kind !== 'chunk' && !this.#edit(entry, entries)))

    for (const { entry, before } of prompts) {
      const after = gone.has(entry) ? '' : textOf(entry.data)
      if (after !== before || gone.has(entry)) this.#copies.prompts.set(entry.seq, { before, after })
    }
    const changed = entries.find((entry) => messageOf(entry) && (gone.has(entry) || entry.state === 'changed'))
    this.firstChange = Math.min(this.firstChange, changed?.seq ?? Infinity)
    const kept = this.#withoutLeftovers(entries, gone)
    const isStepEmptied = gone.size > 0 && kept.at(-2)?.kind === 'step/start' && kept.at(-1)?.kind === 'step/end'
    return isStepEmptied ? kept.slice(0, -2) : kept
  }

  finish() {
    this.#versions.check()
    return []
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
    message.content = edit.excluded ? [] : patchBlocks(message.content, edit.patch ?? {})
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
    this.#copies.noteArguments(start.data.arguments, edit.excluded ? undefined : args)
    if (edit.excluded) return false
    Object.assign(start.data, { name, arguments: args.toWellFormed() })
    markChanged(start)
    return true
  }

  #editResult(result: EntryOf<'tool/result'>, edit: CardEdit) {
    const { patch = {}, excluded } = edit
    const output = this.#dialect.outputOf(result.data.message)
    output.content = patchBlocks(output.content, patch)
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
