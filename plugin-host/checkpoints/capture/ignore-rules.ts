import { hash } from 'node:crypto'
import { join } from 'node:path'
import ignore, { type Ignore } from 'ignore'
import { childPath } from '../paths.ts'
import type { GitRepository } from './git-repository.ts'
import { readPlainFile } from './read-entry.ts'

/** As git sets `core.ignoreCase` on each system's usual file system. */
const OPTIONS = { ignorecase: ['darwin', 'win32'].includes(process.platform), allowRelativePaths: true }

/** One ignore file, and the way from its folder to the folder being judged. */
interface Layer {
  matcher: Ignore
  folder: string
}

interface Matching {
  /** The deepest first, which is the order of precedence. */
  layers: Layer[]
  /** An ignored folder, entered only because git tracks something in it. */
  allIgnored: boolean
}

/** The rules in force in one folder. They never change: new rules are a new object. */
export interface Rules {
  /** Stands for the text and place of each ignore file. While it stays the same, so do the verdicts. */
  digest: number
  /** Worked out when first needed, which in most folders is never once their verdicts are saved. */
  matching: () => Matching
  repository?: { git: GitRepository; folder: string }
}

export const NO_RULES: Rules = { digest: 0, matching: () => ({ layers: [], allIgnored: false }) }

function once(workOut: () => Matching) {
  let matching: Matching | undefined
  return () => (matching ??= workOut())
}

export const readIgnoreFile = (folder: string) => readPlainFile(join(folder, '.gitignore')).toString()

export function withIgnoreFile(rules: Rules, text: string): Rules {
  if (!text) return rules
  const digest = hash('sha256', `${rules.digest} ${text}`, 'buffer').readUIntBE(0, 6)
  const { layers, allIgnored } = rules.matching()
  const matching = once(() => ({ allIgnored, layers: [{ matcher: ignore(OPTIONS).add(text), folder: '' }, ...layers] }))
  return { ...rules, digest, matching }
}

/** A repository starts afresh: the rules around it do not reach in. */
export const repositoryRules = (git: GitRepository, excludeRules: string) =>
  withIgnoreFile({ ...NO_RULES, repository: { git, folder: '' } }, excludeRules)

export function matchesRule(rules: Rules, name: string, isFolder: boolean) {
  const { layers, allIgnored } = rules.matching()
  if (allIgnored) return true
  for (const { matcher, folder } of layers) {
    const { ignored, unignored } = matcher.test(childPath(folder, isFolder ? `${name}/` : name))
    if (ignored || unignored) return ignored
  }
  return false
}

export const isTracked = ({ repository }: Rules, name: string) =>
  repository?.git.tracks(childPath(repository.folder, name)) ?? false

function descend({ matcher, folder }: Layer, name: string): Layer {
  const path = childPath(folder, name)
  if (!matcher.ignores(`${path}/`)) return { matcher, folder: path }
  // A deeper file let this folder back in. The matcher must know, or it would ignore all that the folder holds.
  const exception = `!/${path.replace(/[\\*?[\]]/g, '\\$&')}/`
  return { matcher: ignore(OPTIONS).add(matcher).add(exception), folder: path }
}

/** The rules that a subfolder inherits. */
export function enter(rules: Rules, name: string): Rules {
  const matching = once(() => {
    const allIgnored = matchesRule(rules, name, true)
    return { allIgnored, layers: allIgnored ? [] : rules.matching().layers.map((layer) => descend(layer, name)) }
  })
  const repository = rules.repository && { ...rules.repository, folder: childPath(rules.repository.folder, name) }
  return { digest: rules.digest + 1, matching, repository }
}
