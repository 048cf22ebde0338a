import type { DraftFile } from '../plan/draft-file.ts'
import type { Draft } from '../plan/draft.ts'
import type { Memory } from '../memory.ts'
import { Refusal, within } from '../refusal.ts'
import { remember } from '../../remember.ts'
import { checkResultSize } from '../text/limits.ts'
import { narrow, type Span } from '../text/line-edit.ts'
import type { Text } from '../text/text.ts'
import type { Command, Section } from './parse.ts'
import { likelySlips } from './slips.ts'
import { TaggedFile } from './tagged-file.ts'

export type Registers = Map<string, readonly string[]>

const UNNAMED = ''

/** A command, and the lines of the live text that it replaces. */
interface Located extends Span {
  command: Command
  work: Work
  lines: readonly string[]
}

/** All that the call does to one file. Its numbers never shift, even if several sections name it. */
interface Work {
  file: DraftFile
  text: Text
  byTag: Map<string, TaggedFile>
  edits: Located[]
  notes: string[]
  remove: boolean
  moveTo?: string
}

/** Plans the sections, and returns the named registers as they are to be if the call succeeds. */
export function applySections(draft: Draft, sections: readonly Section[], memory: Memory): Registers {
  const works = new Map<DraftFile, Work>()
  const inCallOrder = sections.flatMap((section) => {
    const file = draft.file(section.path)
    return within(file.place.path, () => {
      const work = remember(works, file, () => {
        return { file, text: draft.readByTag(file), byTag: new Map(), edits: [], notes: [], remove: false }
      })
      return locate(draft, section, work, memory)
    })
  })
  // Before any lines are copied: overlapping ranges could name a file's lines thousands of times over.
  for (const { file, edits } of works.values()) within(file.place.path, () => putInOrder(edits))
  const registers: Registers = new Map(memory.registers)
  for (const edit of inCallOrder) {
    edit.lines = within(edit.work.file.place.path, () => within(edit.command.name, () => linesOf(edit, registers)))
  }
  for (const work of works.values()) within(work.file.place.path, () => carryOut(draft, work))
  registers.delete(UNNAMED)
  return registers
}

function locate(draft: Draft, { tag, commands, remove, moveTo }: Section, work: Work, memory: Memory): Located[] {
  const { file, text, notes } = work
  const tagged = remember(work.byTag, tag, () => {
    const found = new TaggedFile(file.place, text, tag, memory)
    if (found.isStale) notes.push('the file had changed since it was tagged; the edit was carried over')
    return found
  })
  if (remove || moveTo) {
    if (work.remove || work.moveTo) throw new Refusal('syntax', 'A file takes one REM or one MV.')
    if (tagged.isStale) throw draft.stale(file)
    Object.assign(work, { remove, moveTo })
  }
  return commands.map((command) => {
    const edit = { ...within(command.name, () => tagged.resolve(command.target, notes)), command, work, lines: [] }
    work.edits.push(edit)
    return edit
  })
}

/** What the command puts in. A CUT fills its register. */
function linesOf({ start, end, command, work: { text, notes } }: Located, registers: Registers): readonly string[] {
  const { verb, register = UNNAMED, rows } = command
  if (verb === 'CUT') {
    registers.set(register, text.slice(start, end))
    return []
  }
  const lines = rows ?? registers.get(register)
  if (!lines) {
    const name = register ? `The register @${register}` : 'The unnamed register'
    throw new Refusal('syntax', `${name} is empty. CUT into it first, or end the operation with ":" and give rows.`)
  }
  const slips = rows ? likelySlips(text, { start, end, lines }) : []
  if (slips.length) notes.push(`check ${command.name}: ${slips.join(', and ')}`)
  return lines
}

/** Where edits meet at one gap: what follows the line above and then its blocks, from the inside out, then the rest. */
function rank({ command: { target } }: Located): number {
  if (target.kind === 'after' || target.kind === 'after-block') return -target.first
  return target.kind === 'before' ? 0 : 1
}

function putInOrder(edits: Located[]) {
  edits.sort((a, b) => a.start - b.start || rank(a) - rank(b))
  for (const [index, edit] of edits.entries()) {
    const previous = edits[index - 1]
    if (previous && edit.start < previous.end) {
      throw new Refusal('syntax', `${previous.command.name} and ${edit.command.name} overlap. Make them one operation.`)
    }
  }
}

function carryOut(draft: Draft, { file, text, edits, notes, remove, moveTo }: Work) {
  if (remove) {
    if (edits.some(({ lines }) => lines.length)) throw new Refusal('syntax', 'PUT does not go with REM.')
    draft.remove(file)
    return
  }
  checkResultSize({ lines: edits.reduce((sum, { lines }) => sum + lines.length, 0) })
  const narrowed = edits.flatMap(({ start, end, lines }) => narrow(text.slice(start, end), lines, start))
  draft.update(file, { edits: narrowed, notes }, moveTo)
}
