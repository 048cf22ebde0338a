import { quote, Refusal, within } from '../refusal.ts'
import { isBlank } from '../text/indentation.ts'
import { END_OF_FILE, parseHunks, withoutCr } from './hunks.ts'
import type { Operation } from '../request/operation.ts'
import { opensWithSearchBlock, parseSearchBlocks } from '../request/search-blocks.ts'

const SECTION = /^\*\*\* (Add File|Delete File|Update File|Move to):(.*)$/s

interface Section {
  verb: string
  path: string
  moveTo?: string
  body: string[]
}

/** Parses the lines between "*** Begin Patch" and "*** End Patch". */
export function parseEnvelope(lines: readonly string[]): Operation[] {
  const sections: Section[] = []
  let inHunk = false
  for (const line of lines) {
    const current = sections.at(-1)
    // Inside a hunk a leading space makes a context row, whatever follows it.
    const marker = inHunk ? line : line.trimStart()
    const [, verb, rest = ''] = SECTION.exec(marker) ?? []
    const path = rest.trim()
    if (verb && !path) throw new Refusal('syntax', `${quote(line)} names no file.`)
    if (verb === 'Move to') {
      if (current?.verb !== 'Update File' || !current.body.every(isBlank) || current.moveTo) {
        throw new Refusal('syntax', '"*** Move to:" belongs directly after "*** Update File:".')
      }
      Object.assign(current, { moveTo: path, body: [] })
      inHunk = false
    } else if (verb) {
      sections.push({ verb, path, body: [] })
      inHunk = false
    } else if (current && !(line.startsWith('***') && line.trimEnd() !== END_OF_FILE)) {
      current.body.push(line)
      if (withoutCr(line)) inHunk = current.verb === 'Update File' && line.trimEnd() !== END_OF_FILE
    } else if (!isBlank(line)) {
      const known = '"*** Add File: path", "*** Update File: path" or "*** Delete File: path"'
      throw new Refusal('syntax', `${quote(line)} is not a section. Use ${known}.`)
    }
  }
  if (!sections.length) throw new Refusal('syntax', 'The patch has no sections.')
  return sections.flatMap((section) => within(section.path, () => toOperation(section)))
}

function toOperation({ verb, path, moveTo, body }: Section): Operation | Operation[] {
  if (verb === 'Update File') {
    if (opensWithSearchBlock(body)) {
      const changes = parseSearchBlocks(body, () => path)
      return moveTo ? [...changes, { kind: 'update', path, hunks: [], moveTo }] : changes
    }
    const hunks = parseHunks(body)
    if (!hunks.length && !moveTo) throw new Refusal('syntax', 'The update has no hunks.')
    return { kind: 'update', path, hunks, moveTo }
  }
  const rows = body.slice(0, body.findLastIndex((line) => !isBlank(line)) + 1)
  if (verb === 'Delete File') {
    if (rows.length) throw new Refusal('syntax', '"*** Delete File:" takes no rows.')
    return { kind: 'delete', path }
  }
  const stray = rows.find((row) => !row.startsWith('+'))
  if (stray !== undefined)
    throw new Refusal('syntax', `Each row of a new file starts with "+", unlike ${quote(stray)}.`)
  return { kind: 'create', path, content: rows.map((row) => `${row.slice(1)}\n`).join(''), mayOverwrite: false }
}
