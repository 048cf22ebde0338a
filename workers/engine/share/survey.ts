// The first pass over a log: finds its secrets, also in what will be left out, and learns its history.
import type { Header, Hints } from '../api/types.ts'
import { attachmentsOf } from '../format/attachments.ts'
import { type Entry, messageOf } from '../format/events.ts'
import { partsOfChunks } from '../format/stream.ts'
import { dialectOf } from '../format/versions.ts'
import { readLog } from '../read-log.ts'
import { checkRewritable } from '../rewrite/rewrite-log.ts'
import { History } from './history.ts'
import type { Detector } from './secrets/detector.ts'
import { scanEntries } from './secrets/walk.ts'

export interface ShareInput {
  file: Blob
  hints?: Hints
}

export interface Survey extends ShareInput {
  header: Header
  history: History
  attachments: Set<string>
  /** For a copy with staged edits: the log as its subagents knew it, where the edited messages count as withdrawn. */
  unedited?: Survey
}

/** A reply's stream only repeats it. The streams of failed attempts stay, and are searched. */
function withoutRepeats(segment: Entry[]) {
  const repeats = new Set<Entry>()
  for (const entry of segment) {
    if (entry.kind !== 'assistant/message') continue
    for (const chunk of entry.sources ?? []) repeats.add(chunk)
    entry.data.stream &&= []
  }
  return segment.filter((entry) => !repeats.has(entry))
}

export async function surveyLog(
  input: ShareInput,
  detector: Detector,
  onProgress: (fraction: number) => void,
): Promise<Survey> {
  const addWorkspace = (cwd: unknown) => {
    if (typeof cwd === 'string' && !cwd.includes('[workspace'))
      detector.add({ kind: 'workspace', value: cwd.replace(/(?<=.)[/\\]$/, '') })
  }
  function makeSink(header: Header) {
    checkRewritable(header, {})
    addWorkspace(header.cwd)
    for (const field of [header.cwd, header.id, header.agentPreset, header.parentSession]) detector.scan(field ?? '')
    const history = new History(dialectOf(header.version))
    const attachments = new Set<string>()
    function add(segment: Entry[]) {
      const entries = withoutRepeats(segment)
      scanEntries(entries, detector)
      // A run of chunks comes as one entry, which shows the walk its deltas only.
      for (const { record, holder } of partsOfChunks(entries.filter(({ row }) => row.run)))
        if (record.chunk?.block)
          scanEntries([{ ...holder, row: { ...holder.row, run: undefined }, data: record } as Entry], detector)
      for (const entry of entries) {
        history.add(entry)
        if (entry.kind === 'other' && entry.type === 'working-directory/change')
          addWorkspace(entry.data.cwd ?? entry.data.path)
        for (const found of attachmentsOf(messageOf(entry)?.content ?? [])) attachments.add(found.attachmentId)
      }
    }
    return { add, history, attachments }
  }
  const { hints } = input
  const { file, header, sink } = await readLog(input.file, makeSink, { hints, skims: true }, onProgress)
  // Without its wrappers, which later passes then need not take off again.
  return { file, hints, header, history: sink.history, attachments: sink.attachments }
}
