// A diagnosis in words.
import { FINDINGS } from '../engine/api/codes.ts'
import type { SessionRow } from '../engine/api/folder.ts'
import { fill, FINDING_TEXTS, IMPACT_TEXTS } from '../engine/api/texts.ts'
import type { Finding, LogSummary } from '../engine/api/types.ts'

const PLACES_SHOWN = 5

export function explainFinding(finding: Finding) {
  const { code, params } = finding
  const { impact, dshError } = FINDINGS[code]
  const { title, cause, repair, lost } = FINDING_TEXTS[code]
  return {
    ...finding,
    impact,
    title: fill(title, params),
    cause: fill(cause, params),
    repair: fill(repair, params),
    lost: lost && fill(lost, params),
    dshError: dshError && fill(dshError, params),
  }
}

const placeOf = ({ byte, endByte, line }: Finding) =>
  endByte > byte ? `bytes ${byte}-${endByte}` : line ? `line ${line}` : 'header'

/** One paragraph for each kind of finding. */
export function describeFindings({ findings, findingCounts }: Pick<LogSummary, 'findings' | 'findingCounts'>) {
  return findings
    .filter(({ code }, at) => findings.findIndex((other) => other.code === code) === at)
    .flatMap((first) => {
      const { code, title, impact, cause, repair, lost, dshError } = explainFinding(first)
      const places = findings.filter((other) => other.code === code).slice(0, PLACES_SHOWN)
      const more = (findingCounts[code] ?? 0) - places.length
      return [
        `  ${title} (${code}; ${places.map(placeOf).join(', ')}${more > 0 ? ` and ${more} more` : ''})`,
        `    Effect:   ${IMPACT_TEXTS[impact]}.`,
        ...(dshError ? [`    DSH says: ${dshError}`] : []),
        `    Cause:    ${cause}`,
        `    Repair:   ${repair}`,
        ...(lost ? [`    Lost:     ${lost}`] : []),
      ]
    })
}

/** What only the folder around a log shows. */
export function describePlace({
  blocksStartup,
  misplaced,
  sameIdAs,
  donor,
  missingAttachments,
  needsCwd,
  repairedAs,
}: Partial<SessionRow>) {
  const notes = [
    blocksStartup && 'Stops DSH from starting.',
    misplaced && 'Misplaced: DSH does not read a log at this path.',
    sameIdAs && `Has the same id as ${sameIdAs}.`,
    donor && `Lacks ${donor.messages} messages that ${donor.path} still holds. A repair brings them back.`,
    ...(missingAttachments ?? []).map(
      (id) => `The image ${id} is gone, so every turn fails. Repair with --drop-attachment.`,
    ),
    needsCwd && 'Its working directory is unknown or of another system. Repair with --cwd.',
    repairedAs && `Already repaired as ${repairedAs}.`,
  ]
  return notes.flatMap((note) => (note ? [`  ${note}`] : []))
}
