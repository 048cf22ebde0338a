import type { FindingCode } from './api/codes.ts'
import type { Fault, Params } from './api/types.ts'

export const MAX_LISTED_PER_CODE = 100
const MAX_REMOVED_CHARS = 4000
const MAX_PARAM_CHARS = 400

export interface Place {
  byte: number
  endByte?: number
  line?: number
}

const clip = (text: string, limit: number) => (text.length > limit ? `${text.slice(0, limit).toWellFormed()}…` : text)

/** Collects the findings of one pass. */
export class Report {
  readonly counts: Partial<Record<FindingCode, number>> = {}
  private readonly listed: Fault[] = []

  add(code: FindingCode, { byte, endByte = byte, line }: Place, given: Params = {}, removed?: unknown) {
    const count = (this.counts[code] = (this.counts[code] ?? 0) + 1)
    if (count > MAX_LISTED_PER_CODE) return undefined
    const params: Params = { byte, line: line ?? 0 }
    for (const [name, value] of Object.entries(given)) {
      params[name] = typeof value === 'string' ? clip(value, MAX_PARAM_CHARS) : value
    }
    const finding: Fault = { code, params, byte, endByte, line }
    if (removed !== undefined) finding.removed = clip(JSON.stringify(removed), MAX_REMOVED_CHARS)
    this.listed.push(finding)
    return finding
  }

  get findings() {
    return this.listed.toSorted((a, b) => a.byte - b.byte)
  }
}
