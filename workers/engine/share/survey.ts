// The one read of a log: finds its secrets, also in what will be left out, learns its history, and keeps its draft.
import type { Header, Hints } from '../api/types.ts'
import { attachmentsOf } from '../format/attachments.ts'
import { type Entry, messageOf } from '../format/events.ts'
import { partsOfChunks } from '../format/stream.ts'
import { dialectOf } from '../format/versions.ts'
import { isObject } from '../json.ts'
import { readLog } from '../pass/read-log.ts'
import { checkRewritable } from '../rewrite/rewrite-log.ts'
import { allowedOf } from './allowed.ts'
import { Draft } from './draft.ts'
import { History } from './history.ts'
import type { Scanner } from './secrets/detector.ts'
import { scanEntries } from './secrets/walk.ts'

const MOVES_WORKSPACE = /^(?:working-directory|workspace-root)\//

export interface ShareInput {
  file: Blob
  hints?: Hints
}

export interface Survey {
  file: Blob
  header: Header
  draft: Draft
  history: History
  /** Their names, by id. */
  attachments: Map<string, string | undefined>
  /** For a copy with staged edits: the log as its subagents knew it, where the edited messages count as withdrawn. */
  unedited?: Pick<Survey, 'header' | 'history'>
}

/** A reply's stream only repeats it, and so do the lines that `read` lists. The streams of failed attempts stay. */
function withoutRepeats(segment: Entry[]) {
  const repeats = new Set<Entry>()
  const reads = new Set<string | undefined>()
  for (const entry of segment) {
    if (entry.kind === 'tool/call' && entry.data.name === 'read') reads.add(entry.data.callId)
    // Left unread, the list is never parsed.
    if (entry.kind === 'tool/result' && reads.has(messageOf(entry)?.source.callId)) delete entry.data.meta
    if (entry.kind === 'tool/result' && isObject(entry.data.meta)) delete entry.data.meta.lines
    if (entry.kind !== 'assistant/message') continue
    for (const chunk of entry.sources ?? []) repeats.add(chunk)
    entry.data.stream &&= []
  }
  return segment.filter((entry) => !repeats.has(entry))
}

/** What `makeEdit` gives changes each allowed segment, which is then searched again. */
export async function surveyLog(
  input: ShareInput,
  detector: Scanner,
  onProgress: (fraction: number) => void,
  makeEdit?: (header: Header) => (segment: Entry[]) => Entry[],
): Promise<Survey> {
  function makeSink(header: Header) {
    checkRewritable(header, {})
    detector.addWorkspace(header.cwd)
    for (const id of [header.id, header.parentSession]) if (id) detector.addOwnId(id)
    for (const field of [header.cwd, header.agentPreset]) detector.scan(field ?? '')
    const [history, draft] = [new History(dialectOf(header.version)), new Draft(header)]
    const attachments: Survey['attachments'] = new Map()
    const edit = makeEdit?.(header)
    function add(segment: Entry[]) {
      const entries = withoutRepeats(segment)
      for (const { type, data } of entries)
        if (MOVES_WORKSPACE.test(type)) for (const path of Object.values(data)) detector.addWorkspace(path)
      scanEntries(entries, detector)
      // A run of chunks comes as one entry, which shows the walk its deltas only.
      for (const { record, holder } of partsOfChunks(entries.filter(({ row }) => row.run)))
        if (record.chunk?.block)
          scanEntries([{ ...holder, row: { ...holder.row, run: undefined }, data: record } as Entry], detector)
      const allowed = entries.flatMap((entry) => allowedOf(entry) ?? [])
      if (edit) scanEntries(edit(allowed), detector)
      for (const entry of allowed) {
        history.add(entry)
        const content = entry.kind === 'sub-call/end' ? entry.data.content : messageOf(entry)?.content
        for (const { attachmentId, name } of attachmentsOf(content ?? [])) attachments.set(attachmentId, name)
      }
      draft.add(allowed)
    }
    return { add, survey: { draft, history, attachments } }
  }
  const { header, sink } = await readLog(input.file, makeSink, { hints: input.hints, skims: true }, onProgress)
  return { file: input.file, header, ...sink.survey }
}
