// Decides what to cut from the tool calls in a context. It asks no model, so the same context gives the same cuts.
import { type CutReason, isSafe } from '../api/context.ts'
import type { Patch } from '../api/edits.ts'
import { trimmedArguments } from '../edits/trim.ts'
import { textBlock } from '../format/events.ts'
import { tokensOfText } from '../format/tokens.ts'
import { hasFailed } from '../session/failure.ts'
import { isShortened, type ResultReason, shortened } from './notes.ts'
import type { ToolUse } from './tool-use.ts'
import { filesOf, linesOf, type Nature, natureOf } from './tools.ts'

/** A smaller gain is not worth a note. */
const LEAST_SAVED_TOKENS = 50

export interface ProposedCut<Use> {
  use: Use
  reason: CutReason
  patch: Patch
  savedTokens: number
}

interface Candidate<Use extends ToolUse = ToolUse> {
  use: Use
  nature: Nature
  text: string
}

/** Reads of a file that was changed afterwards, or of lines that were read again. */
function outdatedAmong(candidates: Candidate[]) {
  const outdated = new Set<Candidate>()
  const changed = new Set<string>()
  const readLater = new Map<string, ReturnType<typeof linesOf>[]>()
  for (const candidate of candidates.toReversed()) {
    const { use, nature } = candidate
    if (use.isError) continue
    if (nature === 'change') for (const file of filesOf(use)) changed.add(file)
    const [file] = nature === 'read' ? filesOf(use) : []
    if (!file) continue
    const [lines, later] = [linesOf(use), readLater.get(file) ?? []]
    if (changed.has(file) || later.some(({ from, to }) => from <= lines.from && lines.to <= to)) outdated.add(candidate)
    else readLater.set(file, [...later, lines])
  }
  return outdated
}

/**
 * All copies of an output but one. The last stays, being nearest to the work. Of output that may not be had again the
 * first does, because undoing later turns would take the last one away.
 */
function repeatedAmong(candidates: Candidate[]) {
  const sameOutput = [...Map.groupBy(candidates, ({ text }) => text).values()].filter(({ length }) => length > 1)
  const sameTool = sameOutput.flatMap((copies) => [...Map.groupBy(copies, ({ use }) => use.name).values()])
  return new Set(
    sameTool.flatMap((copies) =>
      copies.some(({ nature }) => nature === 'unsure') ? copies.slice(1) : copies.slice(0, -1),
    ),
  )
}

const tokensOfTexts = (texts: string[]) => texts.reduce((sum, text) => sum + (text ? tokensOfText(text) : 0), 0)

function cutOfResult<Use extends ToolUse>(
  { use, nature, text }: Candidate<Use>,
  reason: ResultReason,
): ProposedCut<Use> {
  const short = isShortened(text) ? text : shortened(text, reason, { name: use.name, nature })
  const texts = short === text ? use.texts : use.texts.map((_, at) => (at ? '' : short))
  return { use, reason, patch: { texts }, savedTokens: tokensOfTexts(use.texts) - tokensOfTexts(texts) }
}

function cutOfArguments<Use extends ToolUse>({ use, nature }: Candidate<Use>): ProposedCut<Use> {
  const short = nature === 'change' || nature === 'command' ? trimmedArguments(use.arguments) : use.arguments
  return {
    use,
    reason: 'arguments',
    patch: { arguments: short },
    savedTokens: tokensOfText(use.arguments) - tokensOfText(short),
  }
}

/** `uses` are in the model's order, and so are the cuts. */
export function propose<Use extends ToolUse>(uses: Use[]): ProposedCut<Use>[] {
  const candidates = uses
    .map((use) => ({ use, nature: natureOf(use), text: use.texts.join('\n') }))
    .filter(({ nature }) => nature !== 'irreplaceable')
  const [outdated, repeated] = [outdatedAmong(candidates), repeatedAmong(candidates)]

  function reasonOf(candidate: Candidate): ResultReason {
    if (outdated.has(candidate)) return 'outdated'
    if (repeated.has(candidate)) return 'repeated'
    if (candidate.nature === 'unsure') return 'unsure'
    const { isError, texts } = candidate.use
    return hasFailed({ isError, content: texts.map(textBlock) }) ? 'failed' : 'large'
  }
  return candidates
    .filter(({ use }) => use.isOpen)
    .flatMap((candidate) => [cutOfArguments(candidate), cutOfResult(candidate, reasonOf(candidate))])
    .filter(({ savedTokens }) => savedTokens >= LEAST_SAVED_TOKENS)
}

/** What a live session saves by the cuts that are ticked from the start. */
export const safeSavingOf = (uses: ToolUse[]) =>
  propose(uses).reduce((sum, { reason, savedTokens }) => sum + (isSafe(reason) ? savedTokens : 0), 0)
