import { compare, type Findings, type Problem } from '../diagnostics/introduced.ts'
import type { Revision } from '../text/revision.ts'
import type { Text } from '../text/text.ts'
import type { Fault } from './fault.ts'
import { type Language, languageOf } from './languages.ts'
import { type Budget, MAX_PARSED_CHARACTERS } from './trees.ts'

type Parsed = Exclude<Language, 'markdown'>

/** Their parsers also stumble over valid code, or the server knows more of it, so a server's word is final. */
const LEFT_TO_SERVERS = new Set<Language | undefined>(['c', 'cpp', 'bash', 'typescript', 'tsx', 'javascript'])

export const canOverruleServer = (path: string): boolean => !LEFT_TO_SERVERS.has(languageOf(path))

async function faultsOf(language: Parsed, body: string, path: string, before: string, budget: Budget) {
  if (body.length > MAX_PARSED_CHARACTERS) throw new Error('the file is too large to parse')
  switch (language) {
    case 'json':
      return (await import('./json.ts')).jsonFaults(body, path, before)
    case 'yaml':
      return (await import('./yaml.ts')).yamlFaults(body)
    case 'vue':
      return (await import('./vue.ts')).vueFaults(body)
    case 'typescript':
    case 'tsx':
    case 'javascript':
      return (await import('./scripts.ts')).scriptFaults(body, path.toLowerCase())
    default:
      return (await import('./tree-faults.ts')).treeFaults(language, body, budget)
  }
}

const lineOf = (text: Text, offset: number) => Math.min(text.lineAt(offset), Math.max(0, text.count - 1))

const toProblems = (text: Text, faults: Fault[]): Problem[] =>
  faults.map(({ at, message }) => {
    const line = lineOf(text, at)
    const column = Math.min(at - text.offset(line), text.line(line).length)
    return { line, column, isError: true, text: `syntax: ${message}` }
  })

/** Undefined if there is no parser for the file. Throws the reason if the changed lines could not be judged. */
export async function checkSyntax(path: string, revision: Revision, budget: Budget): Promise<Findings | undefined> {
  const { base, text, changes } = revision
  const language = languageOf(path, text.body)
  if (!language || language === 'markdown') return undefined
  const now = await faultsOf(language, text.body, path, base.body, budget)
  const earlier = now.length && base.count ? await faultsOf(language, base.body, path, base.body, budget) : []
  const problems = toProblems(text, now)
  const findings = compare(revision, toProblems(base, earlier), problems)
  // One stumble leads to others, so the first new fault speaks for them all.
  const introduced = new Set(findings.introduced)
  const [first] = now.filter((_, index) => introduced.has(problems[index] as Problem)).sort((a, b) => a.at - b.at)
  if (first?.doubt)
    throw new Error(`the parser cannot judge line ${lineOf(text, first.at) + 1}, perhaps because of ${first.doubt}`)
  const hidesChange = ({ blind }: Fault) =>
    changes.some(({ after }) => blind.from < text.offset(after.end) && blind.to > text.offset(after.start))
  if (findings.introduced.length || !now.some(hidesChange)) return findings
  throw new Error(`the parser fails at line ${lineOf(text, now.find(hidesChange)?.at ?? 0) + 1}, as it did before`)
}
