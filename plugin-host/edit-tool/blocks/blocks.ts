import { remember } from '../../remember.ts'
import { Refusal } from '../refusal.ts'
import { type Language, languageOf, suffixOf } from '../syntax/languages.ts'
import { type Budget, type Grammar, loadGrammar, newBudget, withTree } from '../syntax/trees.ts'
import { depthOf, isBlank } from '../text/indentation.ts'
import type { Text } from '../text/text.ts'
import { CLOSING_LINE, isBalanced, layoutEnd, LIST_ITEM } from './layout.ts'
import { headingLevels, UNSURE } from './markdown.ts'
import { type Outline, outlineOf } from './outline.ts'

/** The languages without a grammar here whose layout can be trusted to show their blocks. */
const BRACKETED = new Set(
  'cs css dart gql gradle graphql groovy hcl json5 kt kts less m mm php proto scala scss sol swift tf zig'.split(' '),
)
const INDENTED = new Set('bzl coffee gd haml makefile mk nim pug sass yaml yml'.split(' '))
const DECORATOR = /^\s*(?:@[\w.]+(?:\(.*)?|#\[.*)\s*$/
const MAX_DECORATORS = 20

function grammarOf(language: Language | undefined): Grammar | undefined {
  if (language === 'yaml' || language === 'vue' || language === 'markdown') return undefined
  return language === 'javascript' ? 'tsx' : language === 'json' ? 'typescript' : language
}

/** Call before asking for the blocks of these files. Where it fails, they are found as if there were no parser. */
export async function prepareBlocks(paths: readonly string[]): Promise<void> {
  const grammars = paths.flatMap((path) => grammarOf(languageOf(path)) ?? [])
  await Promise.allSettled(grammars.map(loadGrammar))
}

const unsure = (reason: string) => new Refusal('syntax', `${reason} Give the lines as a range, N.=M.`)
const opensNothing = (start: number) => unsure(`Line ${start + 1} opens no block.`)
const unclear = (start: number) => unsure(`It is not clear where the block on line ${start + 1} ends.`)

/** Finds the blocks of one text, which is parsed once however many are asked for. An end is the index just past one. */
export class Blocks {
  readonly #text: Text
  readonly #path: string
  readonly #language: Language | undefined
  readonly #budget: Budget
  #parsed?: { outline?: Outline }
  #headings?: number[]
  readonly #ends = new Map<number, number>()
  readonly #scopeEnds = new Map<number, number | undefined>()

  constructor(text: Text, path: string, budget = newBudget()) {
    this.#text = text
    this.#path = path
    this.#language = languageOf(path)
    this.#budget = budget
  }

  /** For replacing the block that opens on line `start`. Refuses unless its end is certain. */
  end(start: number): number {
    return remember(this.#ends, start, () => {
      if (this.#language === 'markdown') return this.#sectionEnd(start)
      return grammarOf(this.#language) ? this.#certainParsedEnd(start) : this.#certainLayoutEnd(start)
    })
  }

  /** For keeping a change below a line: the best guess at its block's end, or undefined if it opens none. */
  scopeEnd(start: number): number | undefined {
    if (!this.#scopeEnds.has(start)) this.#scopeEnds.set(start, this.#findScopeEnd(start))
    return this.#scopeEnds.get(start)
  }

  #findScopeEnd(start: number) {
    const text = this.#text
    if (this.#language === 'markdown') return this.#levels[start] ? this.#pastSection(start) : undefined
    const endOf = (line: number) =>
      (this.#outline?.doubtful.has(line) ? undefined : this.#parsedEnd(line)) ?? layoutEnd(text, line)
    // A decorator stands for what it decorates.
    let heading = start
    for (let skipped = 0; skipped < MAX_DECORATORS && this.#outline && DECORATOR.test(text.line(heading)); skipped++) {
      heading = endOf(heading)
    }
    const end = endOf(heading)
    return end > start + 1 ? end : undefined
  }

  get #outline() {
    const grammar = grammarOf(this.#language)
    this.#parsed ??= {
      outline: grammar && withTree(grammar, this.#text.body, this.#budget, (root) => outlineOf(root, grammar)),
    }
    return this.#parsed.outline
  }

  /** A closing line may open more, as `} else {` does. */
  #parsedEnd(start: number) {
    let last = start
    for (let next; (next = this.#outline?.reaches.get(last));) last = next
    return last > start ? last + 1 : undefined
  }

  #certainParsedEnd(start: number) {
    const [text, outline] = [this.#text, this.#outline]
    if (!outline) throw unclear(start)
    if (outline.continuing.has(start)) throw opensNothing(start)
    const hasBraces = this.#language !== 'python'
    const isOneLiner = hasBraces && /\{.*\}[\s;,)]*$/.test(text.line(start)) && !outline.doubtful.has(start)
    const end = this.#parsedEnd(start) ?? (isOneLiner ? start + 1 : undefined)
    if (!end) throw opensNothing(start)
    const indent = depthOf(text.line(start))
    const goesOn = !isBlank(text.line(end)) && depthOf(text.line(end)) > indent
    // Where the parser had to guess, the layout has to agree with it.
    const last = text.line(end - 1)
    const layoutAgrees = CLOSING_LINE.test(last)
      ? depthOf(last) === indent
      : !outline.hasErrors || layoutEnd(text, start) === end
    const isInDoubt = outline.doubtful.has(end - 1) || (hasBraces ? !layoutAgrees : outline.doubtful.has(start))
    if (goesOn || isInDoubt) throw unclear(start)
    return end
  }

  #certainLayoutEnd(start: number) {
    const [text, suffix] = [this.#text, suffixOf(this.#path)]
    if (!BRACKETED.has(suffix) && !INDENTED.has(suffix)) throw unsure('Blocks are not known for this kind of file.')
    const end = layoutEnd(text, start)
    const [heading = '', ...lines] = text.slice(start, end)
    if (!lines.length || isBlank(heading) || CLOSING_LINE.test(heading) || /^\s*#\s/.test(heading))
      throw opensNothing(start)
    const isLevel = (line: string) => depthOf(line) === depthOf(heading)
    const last = lines.at(-1) ?? ''
    const isCertain = BRACKETED.has(suffix)
      ? isLevel(last) &&
        CLOSING_LINE.test(last) &&
        isBalanced([heading, ...lines]) &&
        depthOf(text.line(end)) <= depthOf(heading)
      : !lines.some((line) => isLevel(line) && LIST_ITEM.test(line)) &&
        (/^ya?ml$/.test(suffix) || isBalanced([heading, ...lines]))
    if (!isCertain) throw unclear(start)
    return end
  }

  get #levels() {
    return (this.#headings ??= headingLevels(this.#text))
  }

  #pastSection(start: number) {
    const levels = this.#levels
    let end = start + 1
    while (end < levels.length && (levels[end] || Infinity) > (levels[start] ?? 0)) end++
    return end
  }

  #sectionEnd(start: number) {
    const levels = this.#levels
    if (!levels[start]) throw unsure(`Line ${start + 1} is not a heading.`)
    const end = this.#pastSection(start)
    if (levels[start] === UNSURE || levels[end] === UNSURE) throw unclear(start)
    return end
  }
}
