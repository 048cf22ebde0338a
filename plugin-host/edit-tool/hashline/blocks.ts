import { Refusal } from '../refusal.ts'
import { remember } from '../../remember.ts'
import { depthOf, isBlank } from '../text/indentation.ts'
import type { Text } from '../text/text.ts'
import { syntaxOf } from './languages.ts'
import { headingLevels, UNSURE } from './markdown.ts'
import { type LineNesting, scanNesting } from './nesting.ts'

const LIST_ITEM = /^\s*-(?:\s|$)/

const unsure = (reason: string) => new Refusal('syntax', `${reason} Give the lines as a range, N.=M.`)
const opensNothing = (start: number) => unsure(`Line ${start + 1} opens no block.`)
const unclear = (start: number) => unsure(`It is not clear where the block on line ${start + 1} ends.`)

/** Finds the blocks of one text, which is scanned once however many are asked for. */
export class Blocks {
  readonly #text: Text
  readonly #path: string
  #nesting?: LineNesting[]
  #headings?: number[]
  readonly #ends = new Map<number, number>()

  constructor(text: Text, path: string) {
    this.#text = text
    this.#path = path
  }

  /** The index just past the block that opens on line `start`. */
  end(start: number): number {
    return remember(this.#ends, start, () => this.#findEnd(start))
  }

  #findEnd(start: number) {
    const text = this.#text
    const syntax = syntaxOf(this.#path)
    if (!syntax) throw unsure('Blocks are not known for this kind of file.')
    if (syntax === 'markdown') return sectionEnd((this.#headings ??= headingLevels(text)), start)
    const nesting = (this.#nesting ??= [...scanNesting(text, syntax)])
    if (nesting[start]?.continues || isBlank(text.line(start))) throw opensNothing(start)
    return (syntax.blocks === 'braces' ? bracketsEnd : indentedEnd)(text, nesting, start)
  }
}

function bracketsEnd(text: Text, nesting: LineNesting[], start: number): number {
  const first = nesting[start]
  if (!first || (first.depthAfter === first.lowestDepth && !first.opensBrace)) throw opensNothing(start)
  const indent = depthOf(text.line(start))
  for (let index = start, line; (line = nesting[index]); index++) {
    if (line.mismatched || line.lowestDepth < first.depthBefore) break
    if (line.depthAfter > first.depthBefore || nesting[index + 1]?.continues) continue
    // The layout has to agree with the brackets: it is the check on a scan that knows no grammar.
    const [last, next] = [text.line(index), text.line(index + 1)]
    const goesOn = !isBlank(next) && (depthOf(next) > indent || (next.trim() === '{' && /\)\s*$/.test(last)))
    if (depthOf(last) !== indent || goesOn) break
    return index + 1
  }
  throw unclear(start)
}

function indentedEnd(text: Text, nesting: LineNesting[], start: number): number {
  const indent = depthOf(text.line(start))
  const outerDepth = nesting[start]?.depthBefore ?? 0
  if (/^\s*#\s/.test(text.line(start))) throw opensNothing(start)
  let end = start + 1
  for (let index = start, line; (line = nesting[index]); index++) {
    const content = text.line(index)
    if (index === start || line.continues || line.depthBefore > outerDepth || depthOf(content) > indent) {
      if (line.mismatched || line.lowestDepth < outerDepth) throw unclear(start)
      if (!isBlank(content)) end = index + 1
    } else if (!/^\s*(?:#|$)/.test(content)) {
      // YAML lets a key's list stand as deep as the key.
      if (depthOf(content) === indent && LIST_ITEM.test(content) && !LIST_ITEM.test(text.line(start)))
        throw unclear(start)
      break
    }
  }
  if (end === start + 1) throw opensNothing(start)
  if (nesting[end - 1]?.depthAfter !== outerDepth) throw unclear(start)
  return end
}

function sectionEnd(levels: number[], start: number): number {
  const level = levels[start]
  if (!level) throw unsure(`Line ${start + 1} is not a heading.`)
  let end = start + 1
  while (end < levels.length && (levels[end] || Infinity) > level) end++
  if (level === UNSURE || levels[end] === UNSURE) throw unclear(start)
  return end
}
