// What became of each message of a log: whether the user later edited, excluded or undid it.
import type { Message } from '../api/messages.ts'
import { previewOfBlocks } from '../cards/card-text.ts'
import type { Dialect } from '../format/dialect.ts'
import { type Entry, isPrompt, isReplacement, messageOf } from '../format/events.ts'
import { hiddenBy } from '../session/surface.ts'
import { saysNothing } from '../session/text.ts'

interface Node {
  seq: number
  /** The seq of the appended message whose place it has. */
  slot: number
  /** For a checkpoint: its compaction, and the messages that it summarises. */
  compactionId?: unknown
  summarised?: Node[]
}

export interface Appended {
  id: string
  seq: number
  time: number
  turn: number
  inherited: boolean
  role: string
  /** For a person's prompt. */
  preview?: string
}

export type Turn = Required<Pick<Appended, 'turn' | 'time' | 'inherited' | 'preview'>>

export class History {
  readonly appended: Appended[] = []
  /** Messages whose text the user took back. What a compaction merely summarises is not among them. */
  readonly withdrawn = new Set<number>()
  readonly withdrawnCompactions = new Set<unknown>()
  /** The latest replacement of a withdrawn message, by the slot that it takes. */
  readonly standIns = new Map<number, Entry>()
  readonly #dialect: Dialect
  /** Of replacements alone. Any other message has its own place. */
  readonly #nodeOfSeq = new Map<number, Node>()
  readonly #numberOfTurn = new Map<number, number>()
  #turn = 0
  #hasStep = false

  constructor(dialect: Dialect) {
    this.#dialect = dialect
  }

  add(entry: Entry): void {
    this.#countTurns(entry)
    const message = messageOf(entry)
    if (!message) return
    if (isReplacement(entry)) return this.#replace(entry, message)
    const { seq, time, inherited } = entry
    const preview = isPrompt(entry) ? structuredClone(previewOfBlocks(message.content)) : undefined
    this.appended.push({ id: message.id, seq, time, inherited, turn: this.#turn, role: message.role, preview })
  }

  /** As the chat and the cards count it. 0 for a turn that only carried an edit. */
  numberOf = (turn: number) => this.#numberOfTurn.get(turn) ?? 0

  withdraw(ids: Set<string>) {
    for (const { id, seq } of this.appended) if (ids.has(id)) this.withdrawn.add(seq)
  }

  /** Whether anything is left in this message's place. */
  survives = ({ seq }: Appended) => !this.withdrawn.has(seq) || this.standIns.has(seq)

  /** The turns that have anything left to share. */
  get turns() {
    const turns = new Map<number, Turn>()
    for (const { seq, turn, time, inherited, role, preview } of this.appended.filter(this.survives)) {
      if (role === 'system' || role === 'developer') continue
      const standIn = this.standIns.get(seq)
      const shown = standIn && preview !== undefined ? previewOfBlocks(messageOf(standIn)?.content ?? []) : preview
      const known = turns.get(turn)
      if (!known?.preview) turns.set(turn, { turn, time: known?.time ?? time, inherited, preview: shown ?? '' })
    }
    return [...turns.values()]
  }

  #countTurns(entry: Entry) {
    if (entry.kind === 'turn/start') {
      this.#turn = entry.data.turn
      this.#numberOfTurn.set(this.#turn, this.#numberOfTurn.size + 1)
      this.#hasStep = false
    } else if (entry.kind === 'step/start') this.#hasStep = true
    else if (entry.kind === 'turn/end' && !this.#hasStep && entry.data.reason.kind === 'completed')
      this.#numberOfTurn.delete(this.#turn)
  }

  #replace(entry: Entry, message: Message) {
    const hidden = hiddenBy(entry).map((seq): Node => this.#nodeOfSeq.get(seq) ?? { seq, slot: seq })
    const node: Node = { seq: entry.seq, slot: hidden[0]?.slot ?? entry.seq }
    this.#nodeOfSeq.set(entry.seq, node)
    if (this.#dialect.isCheckpoint(message.source)) {
      Object.assign(node, { compactionId: message.source.compactionId, summarised: hidden })
      return
    }
    for (let next; (next = hidden.pop());) {
      this.withdrawn.add(next.seq)
      this.standIns.delete(next.slot)
      if (next.summarised) this.withdrawnCompactions.add(next.compactionId)
      for (const summarised of next.summarised ?? []) hidden.push(summarised)
    }
    if (entry.kind === 'user/message' && saysNothing(message.content)) return
    this.standIns.set(node.slot, { ...entry, data: structuredClone(entry.data), sources: undefined } as Entry)
  }
}
