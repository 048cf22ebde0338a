import type { Draft, DraftFile } from '../draft.ts'
import type { Memory } from '../memory.ts'
import { Refusal, within } from '../refusal.ts'
import { type LineEdit, narrow } from '../text/line-edit.ts'
import type { Text } from '../text/text.ts'
import type { Command, Section } from './parse.ts'
import { likelySlips } from './slips.ts'
import { TaggedFile } from './tagged-file.ts'

export type Registers = Map<string, readonly string[]>

const UNNAMED = ''

interface Resolved extends LineEdit {
  command: Command
}

/** All that the call does to one file. Its numbers never shift, even if several sections name it. */
interface Work {
  text: Text
  edits: Resolved[]
  notes: string[]
  remove: boolean
  moveTo?: string
}

/** Plans the sections, and returns the named registers as they are to be if the call succeeds. */
export function applySections(draft: Draft, sections: readonly Section[], memory: Memory): Registers {
  const registers: Registers = new Map(memory.registers)
  const works = new Map<DraftFile, Work>()
  for (const section of sections) {
    const file = draft.file(section.path)
    within(file.place.path, () => {
      const work = works.get(file) ?? { text: draft.readByTag(file), edits: [], notes: [], remove: false }
      works.set(file, work)
      const tagged = new TaggedFile(file.place, work.text, section.tag, memory)
      if (section.remove || section.moveTo) {
        if (work.remove || work.moveTo) throw new Refusal('syntax', 'A file takes one REM or one MV.')
        if (tagged.isStale) throw draft.stale(file)
        Object.assign(work, { remove: section.remove, moveTo: section.moveTo })
      }
      if (tagged.isStale) work.notes.push('the file had changed since it was tagged; the edit was carried over')
      for (const command of section.commands) {
        work.edits.push(within(command.name, () => resolve(command, tagged, work, registers)))
      }
    })
  }
  for (const [file, work] of works) within(file.place.path, () => carryOut(draft, file, work))
  registers.delete(UNNAMED)
  return registers
}

function resolve(command: Command, tagged: TaggedFile, { text, notes }: Work, registers: Registers): Resolved {
  const span = tagged.resolve(command.target, notes)
  const { verb, register = UNNAMED, rows } = command
  if (verb === 'CUT') {
    registers.set(register, text.slice(span.start, span.end))
    return { ...span, lines: [], command }
  }
  const lines = rows ?? registers.get(register)
  if (!lines) {
    const name = register ? `The register @${register}` : 'The unnamed register'
    throw new Refusal('syntax', `${name} is empty. CUT into it first, or end the operation with ":" and give rows.`)
  }
  const slips = rows ? likelySlips(text, { ...span, lines }) : []
  if (slips.length) notes.push(`check ${command.name}: ${slips.join(', and ')}`)
  return { ...span, lines, command }
}

/** Where edits meet at one gap: what follows the line above and then its blocks, from the inside out, then the rest. */
function rank({ command: { target } }: Resolved): number {
  if (target.kind === 'after' || target.kind === 'after-block') return -target.first
  return target.kind === 'before' ? 0 : 1
}

function carryOut(draft: Draft, file: DraftFile, { text, edits, notes, remove, moveTo }: Work) {
  edits.sort((a, b) => a.start - b.start || rank(a) - rank(b))
  for (const [index, edit] of edits.entries()) {
    const previous = edits[index - 1]
    if (previous && edit.start < previous.end) {
      throw new Refusal('syntax', `${previous.command.name} and ${edit.command.name} overlap. Make them one operation.`)
    }
  }
  if (remove) {
    if (edits.some(({ lines }) => lines.length)) throw new Refusal('syntax', 'PUT does not go with REM.')
    draft.remove(file)
    return
  }
  const narrowed = edits.flatMap(({ start, end, lines }) => narrow(text.slice(start, end), lines, start))
  draft.update(file, { edits: narrowed, notes }, moveTo)
}
