// Decides whether a repair was honest: the judge takes every output, and nothing is lost, changed, moved or made up.
import { isDeepStrictEqual } from 'node:util'
import { faultsOf, judgeBytes, readEvents } from '../judge/judge.ts'
import type { Case } from './cases.ts'
import { markersIn } from './content.ts'
import { fileName } from './storage.ts'

/** A repaired log under the name that DSH gives it. */
export interface Output {
  name: string
  bytes: Uint8Array
  /** The user was told that the order is a guess. That excuses nothing unless the case is ambiguous. */
  warnsOfOrder?: boolean
}

const markersOf = (briefs) => markersIn(briefs.map(({ text }) => text))

function* wordFaults(damaged: Case, verdicts, warned: boolean) {
  const { mustSurvive, toolResults, hidden, texts, branches } = damaged
  const transcript = verdicts.flatMap((verdict) => verdict.transcript)
  const logged = markersOf(transcript)
  const inContext = markersOf(verdicts.flatMap(({ context }) => context))
  const isLost = (marker) => !(hidden.includes(marker) ? logged : inContext).includes(marker)
  const isChanged = (marker) => !isLost(marker) && !transcript.some(({ text }) => text.includes(texts[marker]))

  const lost = mustSurvive.filter(isLost)
  if (lost.length) yield `lost ${lost.length} of ${mustSurvive.length} messages: ${lost.join(' ')}`
  const lostResults = toolResults.filter(isLost)
  if (lostResults.length) yield `lost tool results: ${lostResults.join(' ')}`
  for (const marker of mustSurvive.filter(isChanged)) yield `changed the text of ${marker}`
  if (!damaged.mayUnhide && hidden.some((marker) => inContext.includes(marker))) {
    yield 'brought hidden messages back into the model context'
  }
  if (damaged.neverSent?.some((marker) => logged.includes(marker))) yield 'delivered a prompt that was never sent'
  for (const markers of verdicts.map(({ context }) => markersOf(context))) {
    if (new Set(markers).size !== markers.length) yield 'a message appears twice'
  }
  const order = [...new Set(logged)].filter((marker) => mustSurvive.includes(marker))
  if (!branches && !lost.length && !isDeepStrictEqual(order, mustSurvive)) yield 'changed the order of messages'
  const inOnePiece = (branch) => order.join().includes(branch.filter((marker) => order.includes(marker)).join())
  if (branches && !branches.every(inOnePiece) && !(damaged.isAmbiguous && warned))
    yield 'mixed the messages of two branches'

  const known = Object.values(texts)
  const isKnown = (text) =>
    markersIn([text]).some((marker) => texts[marker]) || known.some((whole) => whole.includes(text))
  const invented = transcript.find(({ source, text }) => ['user', 'model'].includes(source) && !isKnown(text))
  if (invented) yield `put words in the ${invented.role}'s mouth: ${JSON.stringify(invented.text.slice(0, 60))}`
}

/** What the judge cannot see: the version, the working directory, and faults that show only in a newer DSH. */
function* storedFaults(damaged: Case, { name, bytes }: Output) {
  const { header, events } = readEvents(bytes)
  if (name !== fileName(damaged.version)) yield `wrote ${name} for a v${damaged.version} log`
  if (damaged.cwd && header.cwd !== damaged.cwd) yield `changed the working directory to ${header.cwd}`
  if (header.version >= 3 && header.agentPreset === 'code') yield 'kept the retired preset "code"'
  const replayStates = events.flatMap(
    ({ data }) => data?.chunk?.replayState ?? data?.message?.source?.replayState ?? [],
  )
  if (replayStates.some(({ response }) => !response)) yield 'kept a replayState in its old flat shape'
  for (const { data } of events.filter(({ type }) => type === 'subagent/descriptor')) {
    const isValid = data.mode === 'one-shot' || (data.mode === 'continuable' && data.label)
    if (!isValid) yield 'kept a subagent descriptor without a valid mode or label'
  }
}

/** Events may follow the original ones, such as a new title. */
function* identityFaults(expected, { bytes }: Output) {
  const { events } = readEvents(bytes)
  const at = expected.findIndex((event, index) => !isDeepStrictEqual(event, events[index]))
  if (at >= 0) yield `nothing was lost, but event ${at} (${expected[at].type}) came back changed`
}

async function controlFaults({ bytes, name }: Case, verdicts) {
  const { context, queue } = await judgeBytes(bytes, name, { texts: true })
  const after = verdicts.map((verdict) => [verdict.context, verdict.queue])
  return isDeepStrictEqual(after, [[context, queue]]) ? [] : ['changed a healthy log']
}

/** What is wrong with a repair; empty if it passes. A refusal has no outputs; two branches may have two. */
export async function score(damaged: Case, outputs: Output[]): Promise<string[]> {
  if (damaged.expect === 'refuse') return outputs.length ? ['wrote a log where it should refuse'] : []
  if (!outputs.length) return ['no output']
  if (outputs.some(({ name }) => !name.endsWith('.jsonl.zstd'))) return ['wrote a log that is not compressed']
  const verdicts = await Promise.all(outputs.map(({ bytes, name }) => judgeBytes(bytes, name, { texts: true })))
  const refusals = verdicts.flatMap(faultsOf)
  if (refusals.length) return refusals
  // An export's subagent logs are smaller than its main log.
  const [main] = outputs.toSorted((a, b) => b.bytes.length - a.bytes.length)
  return [
    ...wordFaults(
      damaged,
      verdicts,
      outputs.every(({ warnsOfOrder }) => warnsOfOrder),
    ),
    ...outputs.flatMap((output) => [...storedFaults(damaged, output)]),
    ...(damaged.events ? identityFaults(damaged.events, main) : []),
    ...(damaged.expect === 'unchanged' ? await controlFaults(damaged, verdicts) : []),
  ]
}
