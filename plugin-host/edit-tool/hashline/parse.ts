import { withoutCr } from '../patch/hunks.ts'
import { quote, Refusal } from '../refusal.ts'
import { isBlank } from '../text/indentation.ts'

/** Line numbers start at 1, and `last` is part of the range. */
export type Target =
  | { kind: 'range'; first: number; last: number }
  | { kind: 'block' | 'before' | 'after' | 'after-block'; first: number }
  | { kind: 'end' }

export interface Command {
  /** The operation as the model wrote it. */
  name: string
  verb: 'PUT' | 'CUT'
  target: Target
  register?: string
  /** Present if the operation ends in a colon. */
  rows?: string[]
}

export interface Section {
  path: string
  tag: string
  commands: Command[]
  remove: boolean
  moveTo?: string
}

const COMMAND = /^(PUT|CUT) +([<>]?) ?(\$|\d+)(?:(\*)| ?(?:\.=|-|\.\.) ?(\d+))?(?: ?(:)| +@([\w-]+))?$/
const MOVE = /^MV +(?:"(.+)"|'(.+)'|([^"'\s]\S*(?<!:)))$/
const USAGE = 'Use PUT N.=M:, PUT <N:, PUT >N:, PUT >$:, CUT N.=M, REM or MV, and start each row with "+".'

/** Parses lines whose first is a section header. */
export function parseSections(lines: readonly string[]): Section[] {
  const sections: Section[] = []
  let rows: string[] | undefined
  let afterGap = false
  for (const line of lines) {
    const section = sections.at(-1)
    const words = line.trim()
    if (isBlank(line)) {
      afterGap = true
      continue
    }
    if (!section || line.startsWith('[')) {
      sections.push(parseHeader(words))
      rows = undefined
    } else if (line.startsWith('+')) {
      if (!rows) throw syntax(section, `${quote(line)} is under no "PUT ...:". Only that operation takes rows.`)
      if (afterGap) throw syntax(section, `An empty line stands before ${quote(line)}. Write a blank line as "+".`)
      rows.push(withoutCr(line).slice(1))
    } else {
      rows = addOperation(section, line.trimEnd())
    }
    afterGap = false
  }
  sections.forEach(validate)
  return sections
}

const syntax = (section: Section, problem: string) => new Refusal('syntax', problem).in(section.path)

function parseHeader(line: string): Section {
  const [, path, tag] = /^\[(.+)#([\dA-F]{8})\]$/is.exec(line) ?? []
  if (!path || !tag) {
    throw new Refusal('syntax', `${quote(line)} is not [path#TAG]. Copy that header from a read or edit result.`)
  }
  return { path, tag: tag.toUpperCase(), commands: [], remove: false }
}

/** Returns the list that the operation's rows go into, if it takes any. */
function addOperation(section: Section, line: string): string[] | undefined {
  const move = MOVE.exec(line)
  if (move || line === 'REM') {
    if (section.remove || section.moveTo) throw syntax(section, 'A section takes one REM or one MV.')
    section.remove = !move
    section.moveTo = move?.[1] ?? move?.[2] ?? move?.[3]
    return undefined
  }
  if (line.startsWith('MV '))
    throw syntax(section, `${quote(line)} must name one destination, in quotes if it has spaces.`)
  const [, verb, side, number = '', star, last, colon, register] = COMMAND.exec(line) ?? []
  const target = targetOf(side, number, Boolean(star), last)
  if ((verb !== 'PUT' && verb !== 'CUT') || !target || (verb === 'CUT' && (side || colon))) {
    throw syntax(section, `${quote(line)} is not an operation. ${USAGE}`)
  }
  if (verb === 'PUT' && !side && !colon && !register) {
    throw syntax(section, `${quote(line)} needs a colon and rows, or a named register.`)
  }
  const rows = colon ? [] : undefined
  section.commands.push({ name: line.replace(/:$/, ''), verb, target, register, rows })
  return rows
}

function targetOf(side: string | undefined, number: string, isBlock: boolean, last?: string): Target | undefined {
  const first = Number(number)
  if (number === '$') return side === '>' && !isBlock && !last ? { kind: 'end' } : undefined
  if (!side) return isBlock ? { kind: 'block', first } : { kind: 'range', first, last: Number(last ?? number) }
  if (last) return undefined
  if (side === '<') return { kind: 'before', first }
  return { kind: isBlock ? 'after-block' : 'after', first }
}

function validate(section: Section) {
  const { commands, remove, moveTo } = section
  const empty = commands.find(({ rows }) => rows?.length === 0)
  if (empty) throw syntax(section, `${quote(empty.name)} has no rows. To remove lines, use CUT.`)
  if (!commands.length && !remove && !moveTo) throw syntax(section, `The section has no operations. ${USAGE}`)
}
