// Reads whole turns of another copy of a session, spelled for the format version that they are to join.
import type { Source } from '../api/messages.ts'
import type { Dialect } from '../format/dialect.ts'
import { type Entry, isReplacement, messageOf } from '../format/events.ts'
import { dialectOf } from '../format/versions.ts'
import { FORGE } from '../mend/context.ts'
import { readLog } from '../pass/read-log.ts'
import { Selection } from '../share/selection.ts'
import { isConversation, type Outline } from './outline.ts'

const isRecovered = (entry: Entry) =>
  isConversation(entry) || entry.kind === 'tool/call' || /^(turn|step)\//.test(entry.kind)

function convertSource(source: Source, from: Dialect, to: Dialect): Source {
  // Its compaction's other records stay behind, so a checkpoint becomes a plain replacement.
  if (from.isCheckpoint(source)) return to.pluginSource(FORGE)
  const { kind, plugin = FORGE, ...fields } = source
  return to.admitsSource(source) ? source : to.pluginSource(plugin, fields)
}

function convert(entry: Entry, from: Dialect, to: Dialect) {
  Object.assign(entry, { state: 'changed', rest: undefined, gap: undefined, cites: undefined })
  if (entry.kind === 'user/message') entry.data.source = convertSource(entry.data.source, from, to)
  if (entry.kind === 'tool/result') {
    const { toolCallId, content, isError = false } = from.outputOf(entry.data.message)
    entry.data.message = to.toolMessage(entry.data.message.id, {
      toolCallId,
      content,
      isError: isError || Boolean(entry.data.error),
    })
  }
  if (entry.kind === 'assistant/message') {
    Object.assign(entry, to.hasChunkEvents ? { sources: [], cites: [] } : { sources: undefined })
    if (!to.hasChunkEvents) entry.data.stream = []
  }
  return entry
}

export interface RecoveredTurns {
  /** In order. Each entry still has its seq in the other copy. */
  turns: [turn: number, entries: Entry[]][]
  idOfSeq: Map<number, string>
  /** For each checkpoint's id, the seq of the last message that it hides. */
  checkpointEnds: Map<string, number>
}

/** Edits are applied and undone messages stay out, as in a share. */
export async function recoverTurns(
  file: Blob,
  copy: Outline,
  wanted: Set<number>,
  to: Dialect,
): Promise<RecoveredTurns> {
  const from = dialectOf(copy.header.version)
  const everything = { turns: new Set(copy.history.turns.map(({ turn }) => turn)), summariesBefore: Infinity }
  function makeSink() {
    const selection = new Selection(copy.history, everything, from)
    const recovered: RecoveredTurns = { turns: [], idOfSeq: new Map(), checkpointEnds: new Map() }
    let turn = 0
    function addEntry(entry: Entry) {
      if (entry.kind === 'turn/start' && wanted.has((turn = entry.data.turn))) recovered.turns.push([turn, []])
      const id = messageOf(entry)?.id
      if (id) recovered.idOfSeq.set(entry.seq, id)
      if (id && isReplacement(entry)) recovered.checkpointEnds.set(id, entry.op.end)
      if (wanted.has(turn) && isRecovered(entry)) recovered.turns.at(-1)?.[1].push(convert(entry, from, to))
    }
    return { recovered, add: (segment: Entry[]) => selection.segment(segment).forEach(addEntry) }
  }
  return (await readLog(file, makeSink, { skims: true })).sink.recovered
}
