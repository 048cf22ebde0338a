// What each line of a text opens and closes, as its syntax tree has it.
import type { Node } from 'web-tree-sitter'
import { lastRowOf, spansLines, walk } from '../syntax/trees.ts'

export interface Outline {
  /** For a line that leaves something open, the line on which the last of that closes. */
  reaches: Map<number, number>
  /** The lines that close something, or begin inside a comment or a literal. */
  continuing: Set<number>
  /** The lines whose reach rests on the parser's guess at a broken text. */
  doubtful: Set<number>
  hasErrors: boolean
}

const OPENERS = new Set(['(', '[', '{', 'jsx_opening_element'])
const SHELL_OPENERS = new Set(['if', 'do', 'case', 'heredoc_start'])
const CLOSERS = new Set([')', ']', '}'])
const LITERAL = /string|comment|heredoc_body|text_block/
const BODY = /^(?:\w*block|\w*body|compound_statement|\w*declaration_list|enumerator_list)$/

export function outlineOf(root: Node, grammar: string): Outline {
  const outline: Outline = { reaches: new Map(), continuing: new Set(), doubtful: new Set(), hasErrors: root.hasError }
  function reach(row: number, node: Node) {
    const end = lastRowOf(node)
    if (end <= row) return
    outline.reaches.set(row, Math.max(end, outline.reaches.get(row) ?? 0))
    if (node.hasError) outline.doubtful.add(row)
  }
  walk(root, (node) => {
    const first = node.startPosition.row
    if (LITERAL.test(node.type)) {
      if (!node.isExtra) reach(first, node)
      for (let row = first + 1, last = lastRowOf(node); row <= last; row++) outline.continuing.add(row)
      return []
    }
    const parts = node.children
    const isList = node.id === root.id || BODY.test(node.type) || OPENERS.has(parts[0]?.type ?? '')
    let previous: Node | undefined
    let openedAt = first
    for (const part of parts) {
      const { type } = part
      const { row } = part.startPosition
      if (OPENERS.has(type) || (grammar === 'bash' && SHELL_OPENERS.has(type))) {
        openedAt = row
        if (node.isError || parts.at(-1)?.isMissing) outline.doubtful.add(row)
        else reach(row, node)
      } else if (CLOSERS.has(type)) {
        if (row > openedAt) outline.continuing.add(row)
      } else if (previous && !isList && !node.isError && BODY.test(type)) {
        // Python's block, or a brace on a line of its own, belongs to the line that ends its heading.
        reach(lastRowOf(previous), part)
      }
      if (!part.isExtra) previous = part
    }
    return parts.filter(spansLines)
  })
  return outline
}
