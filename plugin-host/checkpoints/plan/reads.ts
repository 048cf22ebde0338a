// What a command may have read. A plain one reads what it names, and any other runs a program that may read anything.
import { matchesGlob } from 'node:path'
import { namesOutright } from '../capture/unscanned.ts'
import { ancestorsOf, isAtOrUnder } from '../paths.ts'
import type { WorkStep } from './work-step.ts'

const MOST_WORDS = 100
/** These open no file but those in their arguments. */
const PLAIN_TOOLS = new Set(
  `base64 cat cd chmod cp curl cut date dd echo gunzip gzip head jq ln mkdir mv paste printf rev rm rmdir sed seq sleep
  sort split tail tar tee touch tr true uniq unzip wc wget xz yes zip zstd`.split(/\s+/),
)
/** A pattern, a variable or the whole current folder stands for paths that the text does not show. */
const UNSPELLED = /[$`*?[{]|(^|\s)\.\.?\/?(\s|$)/

export function isPlain({ call }: WorkStep) {
  const unquoted = call?.text.replaceAll(/'[^']*'|"[^"$`]*"|\d?>&\d/g, '_').trim()
  if (!unquoted || UNSPELLED.test(unquoted)) return false
  const tools = unquoted.split(/[;&|()\n]+/).map((part) => part.trim().split(/\s/)[0])
  return tools.every((tool) => !tool || PLAIN_TOOLS.has(tool))
}

/** Whether one of the paths is that one, holds it or lies in it. */
export const touches = (paths: string[] | undefined, path: string) =>
  paths?.some((each) => isAtOrUnder(each, path) || isAtOrUnder(path, each)) === true

/** Whether the command, or a script that it ran, named the path or a folder that holds it. */
export function isNamedBy({ call, sources }: WorkStep, path: string) {
  const above = path.startsWith('../') ? [] : ancestorsOf(path)
  return touches(sources, path) || [path, ...above].some((each) => namesOutright(call?.text ?? '', each))
}

/** Whether a pattern in the command matches the path, or a folder that holds it. */
export function isMatchedBy({ call }: WorkStep, path: string) {
  const patterns = call?.text.split(/\s/, MOST_WORDS).filter((word) => /^[\w./-]*([*?][\w./-]*){1,4}$/.test(word)) ?? []
  return patterns.some((pattern) => [path, ...ancestorsOf(path)].some((each) => matchesGlob(each, pattern)))
}
