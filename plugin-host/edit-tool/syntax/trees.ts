// Tree-sitter, of which nothing is loaded until a file needs it.
import { readFile } from 'node:fs/promises'
import type { Node, Parser } from 'web-tree-sitter'
import { remember } from '../../remember.ts'
import { grammarFile } from './grammar-files.ts'

export type Grammar = Exclude<Parameters<typeof grammarFile>[0], 'runtime'>

/** Parsing holds DSH's thread, so the parses of one job share a time. */
export interface Budget {
  ms: number
}

export const newBudget = (): Budget => ({ ms: 3000 })
export const MAX_PARSED_CHARACTERS = 2 * 2 ** 20

let library: Promise<typeof import('web-tree-sitter')> | undefined
const loading = new Map<Grammar, Promise<void>>()
const parsers = new Map<Grammar, Parser>()

async function startLibrary() {
  const treeSitter = await import('web-tree-sitter')
  await treeSitter.Parser.init({ wasmBinary: await readFile(grammarFile('runtime')) })
  return treeSitter
}

export const loadGrammar = (grammar: Grammar): Promise<void> =>
  remember(loading, grammar, async () => {
    const { Language, Parser } = await (library ??= startLibrary())
    parsers.set(grammar, new Parser().setLanguage(await Language.load(await readFile(grammarFile(grammar)))))
  })

/** Undefined if the grammar is not loaded, or the text is too long or too slow to parse. No node outlives `read`. */
export function withTree<T>(grammar: Grammar, body: string, budget: Budget, read: (root: Node) => T): T | undefined {
  const parser = parsers.get(grammar)
  if (!parser || body.length > MAX_PARSED_CHARACTERS || budget.ms <= 0) return undefined
  const deadline = performance.now() + budget.ms
  // A parse that was given up would be resumed.
  parser.reset()
  const tree = parser.parse(body, null, { progressCallback: () => performance.now() > deadline })
  try {
    return tree ? read(tree.rootNode) : undefined
  } finally {
    tree?.delete()
    budget.ms = deadline - performance.now()
  }
}

export const spansLines = (node: Node): boolean => node.endPosition.row > node.startPosition.row

/** A node that takes in its line's ending stops at the start of the next one. */
export const lastRowOf = ({ endPosition: { row, column } }: Node): number => (column ? row : row - 1)

/** `visit` returns the nodes to go on with. There is no recursion, because a tree may be as deep as its text is long. */
export function walk(root: Node, visit: (node: Node) => readonly Node[]): void {
  const pending = [root]
  for (let node; (node = pending.pop());) for (const next of visit(node)) pending.push(next)
}
