// The output of `git diff` and `diff -u`, for any number of files.
import { parsePatch } from 'diff'
import { reasonOf } from '../../reason.ts'
import { parseHunks, withoutCr } from '../patch/hunks.ts'
import { quote, within } from '../refusal.ts'
import { syntax } from './arguments.ts'
import type { Operation } from './operation.ts'

const COUNTS = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/
const FILE_START = /^(?:diff (?:--git|-\w+) |Index: )/
const UNSUPPORTED = /^(?:old mode |copy from |Binary files |GIT binary patch|new file mode (?!100644))/
const NO_FILE = '/dev/null'

interface FilePart {
  head: string[]
  body: string[]
}

const namesFiles = (lines: readonly string[], at: number) =>
  Boolean(lines[at]?.startsWith('--- ') && lines[at + 1]?.startsWith('+++ ') && lines[at + 2]?.startsWith('@@'))

/** Whether a file's header comes before any hunk. */
export function isUnifiedDiff(lines: readonly string[]): boolean {
  const first = lines.findIndex(
    (line, at) => FILE_START.test(line) || namesFiles(lines, at) || /^(?:@@|\*\*\* )/.test(line),
  )
  return first >= 0 && !/^[@*]/.test(lines[first] ?? '')
}

function splitFiles(lines: readonly string[]): FilePart[] {
  const parts: FilePart[] = []
  // Models miscount, so the counts settle just one doubt: a hunk that ends by turning "-- a" into "++ b".
  let [oldLeft, newLeft] = [0, 0]
  for (const [at, line] of lines.entries()) {
    let part = parts.at(-1)
    const isHeader =
      namesFiles(lines, at) && !(oldLeft === 1 && newLeft === 1 && !/^--- (?:"?a\/|\/dev\/null)/.test(line))
    const repeatsStart =
      part && !part.body.length && !line.startsWith('diff --git') && part.head[0]?.startsWith('Index')
    if ((FILE_START.test(line) && !repeatsStart) || (isHeader && (!part || part.body.length))) {
      parts.push((part = { head: [], body: [] }))
    }
    const counts = COUNTS.exec(line)
    oldLeft = counts ? Number(counts[1] ?? 1) : oldLeft - Number(!/^[+\\]/.test(line))
    newLeft = counts ? Number(counts[2] ?? 1) : newLeft - Number(!/^[-\\]/.test(line))
    if (part?.body.length || line.startsWith('@@')) part?.body.push(line)
    else part?.head.push(withoutCr(line))
  }
  return parts
}

/** The file's name before and after, without git's `a/` and `b/`. A side on which there is no file has none. */
function namesOf(head: string[]): { from?: string; to?: string } {
  const file = parseHead(head)
  const [old, now] = [file?.oldFileName, file?.newFileName].map((name) => (name === NO_FILE ? undefined : name))
  const isPrefixed = (old?.startsWith('a/') ?? true) && (now?.startsWith('b/') ?? true)
  const [from, to] = isPrefixed ? [old?.slice(2), now?.slice(2)] : [old, now]
  if (file?.isCreate) return { to }
  if (file?.isDelete) return { from }
  if (!from || !to || from === to || file?.isRename) return { from, to }
  if (from.replace(/(?:\.(?:orig|old|bak)|~)$/, '') === to) return { from: to, to }
  if (isPrefixed) return { from, to }
  throw syntax(`The diff compares ${quote(from)} with ${quote(to)}. Name one file in both its "---" and "+++" lines.`)
}

function parseHead(head: string[]) {
  try {
    return parsePatch(`${head.join('\n')}\n`)[0]
  } catch (error) {
    throw syntax(`The diff's header is malformed: ${reasonOf(error)}`)
  }
}

/** Drops the words that follow a diff after an empty line. Without a change among them, no change is lost. */
function withoutClosingWords(lines: readonly string[]): readonly string[] {
  const last = lines.findLastIndex(
    (line) => /^(?:[-+\\]|@@|\*\*\* |rename )/.test(line) || FILE_START.test(line) || UNSUPPORTED.test(line),
  )
  const words = lines.findIndex((line, at) => at > last && /^\S/.test(line))
  return words > 0 && lines[words - 1] === '' ? lines.slice(0, words) : lines
}

function toOperation({ head, body }: FilePart, resolve: (named: string) => string): Operation {
  const unsupported = head.find((line) => UNSUPPORTED.test(line) || /^[-+][^-+]/.test(line))
  if (unsupported)
    throw syntax(
      `${quote(unsupported)} is no change of text under "@@". Use the shell for modes, copies and binary files.`,
    )
  const { from, to } = namesOf(head)
  const name = from ?? to
  if (!name) throw syntax(`${quote(head[0] ?? '')} names no file.`)
  const path = resolve(name)
  return within(path, (): Operation => {
    const hunks = parseHunks(body)
    if (!to) return { kind: 'delete', path }
    if (from) {
      if (!hunks.length && from === to) throw syntax('The diff has no hunks.')
      return { kind: 'update', path, hunks, moveTo: from === to ? undefined : to }
    }
    const rows = hunks.flatMap((hunk) => hunk.rows)
    if (rows.some(({ kind }) => kind !== '+')) throw syntax('Each row of a new file starts with "+".')
    const ending = !rows.length || hunks.at(-1)?.noNewline.after ? '' : '\n'
    return { kind: 'create', path, content: rows.map(({ text }) => text).join('\n') + ending, mayOverwrite: false }
  })
}

/** `resolve` is given the name in a diff of one file. */
export function parseUnifiedDiff(lines: readonly string[], resolve: (named: string) => string): Operation[] {
  const parts = splitFiles(withoutClosingWords(lines))
  return parts.map((part) => toOperation(part, parts.length > 1 ? (named) => named : resolve))
}
