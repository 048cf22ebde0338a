import { relative } from 'node:path'
import type { Outcome } from '../plan/outcomes.ts'
import { clip } from '../refusal.ts'
import type { Check } from '../lsp/check.ts'
import type { Findings, Problem } from './introduced.ts'

const MAX_PROBLEMS = 20
const MAX_MESSAGE_LENGTH = 400

export interface Verdict {
  findings?: Findings
  /** Why no server checked the file. Any findings are then a parser's. */
  lack?: string
}

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`

/** Words the findings of one call, and lists no more than 20 problems over all its files. */
export class Summary {
  /** The lines about files that the call did not change. */
  readonly elsewhere: string[] = []
  readonly #byFile = new Map<Outcome, string[]>()
  #room = MAX_PROBLEMS

  /** The lines that end one file's part of the result. */
  of(outcome: Outcome): string[] {
    return this.#byFile.get(outcome) ?? []
  }

  add(outcome: Outcome, { findings, lack }: Verdict): void {
    if (!findings) {
      this.#byFile.set(outcome, [`Diagnostics: not checked: ${lack}`])
      return
    }
    const { introduced, older } = findings
    const remarks = [older && `${counted(older, 'older one')} not shown`, lack && `only syntax was checked: ${lack}`]
    const aside = remarks.filter(Boolean).join('; ')
    const verdict = totals(introduced) || (lack ? 'no new syntax errors' : 'no new problems')
    this.#byFile.set(outcome, [`Diagnostics: ${verdict}${aside && ` (${aside})`}`, ...this.#list(introduced)])
  }

  /** `failure` says why the check ended early. What it had found by then still counts. */
  addImporters({ subjects, findings, importers, importersSkipped }: Check, root: string, failure?: string): void {
    const explained = subjects.some(({ after }) => after && !findings.has(after))
    for (const path of importers) {
      const introduced = findings.get(path)?.introduced
      if (!introduced?.length) continue
      this.elsewhere.push(`Diagnostics in ${relative(root, path)}: ${totals(introduced)}`, ...this.#list(introduced))
    }
    if (failure && !explained) this.elsewhere.push(`Diagnostics in importing files: not checked: ${failure}`)
    else if (importersSkipped)
      this.elsewhere.push(`Diagnostics: ${counted(importersSkipped, 'more importing file')} not checked`)
  }

  #list(problems: Problem[]): string[] {
    const listed = problems
      .toSorted((a, b) => Number(b.isError) - Number(a.isError) || a.line - b.line)
      .slice(0, this.#room)
    this.#room -= listed.length
    const rows = listed.map(
      ({ line, column, isError, text }) =>
        `${line + 1}:${column + 1} ${isError ? 'error' : 'warning'} ${clip(text, MAX_MESSAGE_LENGTH)}`,
    )
    return listed.length < problems.length ? [...rows, `… ${problems.length - listed.length} not listed`] : rows
  }
}

function totals(problems: Problem[]): string {
  const errors = problems.filter(({ isError }) => isError).length
  const warnings = problems.length - errors
  const parts = [errors ? counted(errors, 'new error') : '', warnings ? counted(warnings, 'new warning') : '']
  return parts.filter(Boolean).join(', ')
}
