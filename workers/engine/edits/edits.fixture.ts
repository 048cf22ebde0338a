import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { atVersion } from '../../../e2e/support/corpus/log.ts'
import { bytesOf, fileName } from '../../../e2e/support/corpus/storage.ts'
import { newSession } from '../../../e2e/support/corpus/writer.ts'
import { faultsOf, judgeBytes, readEvents } from '../../../e2e/support/judge/judge.ts'
import { surfaceOf } from '../../../e2e/support/judge/messages.ts'
import { targetOf } from '../api/edits.ts'
import { indexLog, LogView, startEngine } from '../index.ts'
import { editLog } from './apply.ts'
import { ContextView } from './context-view.ts'

export const VERSIONS = [0, 2, 3, 4]
export const IMAGE = {
  attachmentId: `sha256:${'ab'.repeat(32)}`,
  mediaType: 'image/png',
  bytes: 9,
  width: 1,
  height: 1,
}
const text = (value) => ({ type: 'text', text: value })

/** Writes `change(data)` as a new version of a message, as a plugin or DSH's pruning does. */
function replace(writer, event, change) {
  const data = structuredClone(event.data)
  change(data)
  const { seq } = event
  return writer.add(event.type, data, { sourceEventSeqs: [seq], surfaceOp: { op: 'replace', start: seq, end: seq } })
}

function requestTitle(writer) {
  const { seq, data } = writer.events.findLast(({ data }) => data.source?.kind === 'user' && data.role)
  const quoted = JSON.stringify([{ seq, text: data.content[0].text }])
  const framed = text(`Generate the session title from this JSON array of human messages:\n${quoted}`)
  const messages = [writer.message([framed], { kind: 'plugin', plugin: 'dsh-session-title-llm' })]
  const route = { provider: 'p', model: 'm' }
  writer.add('session/title-llm-request', {
    titleProvider: 'llm',
    messageSeqs: [seq],
    route,
    system: 's',
    messages,
    maxTokens: 9,
  })
  writer.add('session/title', {
    title: data.content[0].text.split(' ')[0],
    messageSeqs: [seq],
    source: { kind: 'fallback' },
  })
}

function replaceEarlier(writer) {
  const live = surfaceOf(writer.events)
  const prompt = live.find(({ data }) => data.source?.kind === 'user')
  replace(writer, prompt, (data) => {
    data.id = writer.rng.uuid()
    data.content[0].text += ' Reworded.'
  })
  const result = live.findLast(({ type }) => type === 'tool/result')
  const range = { start: result.seq, end: result.seq }
  writer.add('compaction/prune', { shadowedRange: range, shadowedSeqs: [result.seq], shadowedTokenCount: 9 })
  replace(writer, result, (data) => (data.message.content[0].content[0].text += ' Pruned.'))
}

/** A conversation with every kind of copy: queue, title, retries, sub-calls, metadata, images and replacements. */
export function conversation(seed, { compacted = false, interrupted = false } = {}) {
  const writer = newSession(makeRng(`edits/${seed}`))
  writer.turn({ calls: [2], retries: 1, during: requestTitle })
  writer.turn({ calls: [1, 1], ptc: true, during: requestTitle })
  for (const { type, data } of writer.events) {
    if (type !== 'tool/result') continue
    const [{ content }] = data.message.content
    data.meta = { shown: content[0].text }
    if (data.step === 2) content.push({ type: 'image', attachment: IMAGE })
  }
  if (compacted) writer.compact()
  writer.turn({ calls: [1], during: replaceEarlier }).turn()
  if (interrupted) {
    writer.turn({ calls: [2] })
    writer.events.length = writer.events.findLastIndex(({ type }) => type === 'tool/call')
  }
  return writer
}

export async function open(file: Blob) {
  await startEngine()
  const { value: index } = await indexLog(file)
  const view = new LogView(file, index)
  const context = new ContextView(view, index)
  const cards = view.cards(index.context).filter(targetOf)
  const edit = async (card, patch) => ({ ...targetOf(card), base: (await context.read(card)).base, patch })
  const exclude = (card) => ({ ...targetOf(card), excluded: true })
  const contents = () =>
    Promise.all(cards.map(async (card) => ({ kind: card.kind, ...(await context.read(card)).content })))
  return { file, view, index, summary: index.summary, context, cards, edit, exclude, contents }
}

export const openAt = (writer, version) => open(new Blob([bytesOf(atVersion(writer, version))]))

/** The refusal's code, or the new log with the judge's faults and all of its text, deltas joined. */
export async function apply(log, batch) {
  const outcome = await editLog(log.file, { edits: [], scrubs: [], drafts: [], ...batch })
  if (!outcome.ok) return { refused: outcome.refusal.code }
  const bytes = Buffer.from(await outcome.value.file.bytes())
  const faults = faultsOf(await judgeBytes(bytes, fileName(log.summary.header.version)))
  const { events } = readEvents(bytes)
  const records = events.flatMap(({ data }) => data.stream ?? [data])
  const deltas = records.flatMap(
    ({ chunk, texts, args }) => texts ?? args ?? chunk?.text ?? chunk?.argumentsDelta ?? [],
  )
  return { ...(await open(outcome.value.file)), faults, events, allText: JSON.stringify(events) + deltas.join('') }
}
