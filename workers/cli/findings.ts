// A diagnosis in words.
import { isBeyondRepair } from '../engine/api/codes.ts'
import { FINDING_TEXTS } from '../engine/api/finding-texts.ts'
import { groupedByCode, lossesIn } from '../engine/api/findings.ts'
import type { SessionRow } from '../engine/api/folder.ts'
import { fill } from '../engine/api/language.ts'
import { IMPACT_TEXTS, impactKey } from '../engine/api/texts.ts'
import type { Finding, Verdict, WrittenLog } from '../engine/api/types.ts'

const PLACES_SHOWN = 5

export function explainFinding(finding: Finding) {
  const { code, params } = finding
  const { title, cause, repair, lost } = FINDING_TEXTS[code]
  return {
    ...finding,
    title: fill(title, params),
    cause: fill(cause, params),
    repair: fill(repair, params),
    lost: lost && fill(lost, params),
  }
}

const placeOf = ({ byte, endByte, line }: Finding) =>
  endByte > byte ? `bytes ${byte}-${endByte}` : line ? `line ${line}` : 'header'

/** One paragraph for each kind of finding. */
export function describeFindings({
  findings,
  findingCounts,
  release,
}: Pick<Verdict, 'findings' | 'findingCounts' | 'release'>) {
  return groupedByCode(findings).flatMap((group) => {
    const { code, title, impact, cause, repair, lost, dshError } = explainFinding(group[0])
    const places = group.slice(0, PLACES_SHOWN)
    const more = (findingCounts[code] ?? 0) - places.length
    return [
      `  ${title} (${code}; ${places.map(placeOf).join(', ')}${more > 0 ? ` and ${more} more` : ''})`,
      `    Effect:   ${IMPACT_TEXTS[impactKey(impact, release)]}.`,
      ...(dshError ? [`    DSH says: ${dshError}`] : []),
      `    Cause:    ${cause}`,
      `    Repair:   ${repair}`,
      ...(lost ? [`    Lost:     ${lost}`] : []),
    ]
  })
}

/** What only the folder around a log shows. */
export function describePlace({ sameIdAs, donor, missingAttachments, needsCwd, repairedAs }: Partial<SessionRow>) {
  const notes = [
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

export function describeLosses({ findings, restored = [] }: Pick<WrittenLog, 'findings' | 'restored'>) {
  const left = findings.filter(isBeyondRepair).map((finding) => `Not cured: ${explainFinding(finding).title}.`)
  const losses = lossesIn(findings).map(explainFinding)
  return [
    ...restored.map(({ name, messages }) => `Brought back ${messages} messages from ${name}.`),
    ...(losses.length
      ? [restored.length ? 'Lost, unless it was among those:' : 'Lost:']
      : findings.length
        ? ['Nothing was lost.']
        : []),
    ...losses.map(({ lost = '' }) => `  ${lost}`),
    ...left,
  ]
}
