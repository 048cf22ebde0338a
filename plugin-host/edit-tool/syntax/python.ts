// Python's grammar in tree-sitter is made for editors, and lets pass the very errors that edits make most often.
import type { Node } from 'web-tree-sitter'
import type { Fault } from './fault.ts'
import { spansLines } from './trees.ts'

const COMPOUND =
  /^(?:(?:if|for|while|try|with|match)_statement|\w+_definition|(?:elif|else|except|except_group|finally|case)_clause)$/
const PYTHON_2 = new Set(['print_statement', 'exec_statement'])
const EXTRAS = new Set(['comment', 'line_continuation'])

/** Each look at a node's type is a call into WebAssembly, so it is taken once. */
interface Part {
  node: Node
  type: string
}

const partsOf = (nodes: Node[]): Part[] =>
  nodes.map((node) => ({ node, type: node.type })).filter(({ type }) => !EXTRAS.has(type))

export function pythonFaults(root: Node, body: string): Fault[] {
  const faults: Fault[] = []
  const report = (at: number, message: string) => faults.push({ at, message, blind: { from: at, to: at } })
  /** Undefined if the node is not the first thing on its line. */
  function marginOf({ startIndex, startPosition }: Node) {
    const margin = body.slice(startIndex - startPosition.column, startIndex)
    return margin.trim() ? undefined : margin.replaceAll('\f', '')
  }
  /** One error for each run of lines that is out of place. */
  function checkAligned(parts: Part[], margin: string | undefined) {
    let previous = margin
    for (const { node } of parts) {
      const own = marginOf(node) ?? previous
      if (own !== margin && own !== previous) report(node.startIndex, 'the indentation matches no open block')
      previous = own
    }
  }
  function checkBlock({ node, type }: Part) {
    const parts = partsOf(node.namedChildren)
    const [first] = parts
    if (!first && type === 'block') report(node.startIndex, 'an indented block has to follow')
    checkAligned(parts, type === 'module' ? '' : first && marginOf(first.node))
    for (const { node: statement } of parts.filter((part) => PYTHON_2.has(part.type))) {
      if (!/^print\s*>>/.test(statement.text)) report(statement.startIndex, 'this is Python 2')
    }
    return parts.filter((part) => COMPOUND.test(part.type) || spansLines(part.node))
  }
  function checkCompound({ node, type }: Part) {
    const parts = partsOf(node.namedChildren)
    const clauses = parts.filter((part) => COMPOUND.test(part.type) || part.type === 'decorator')
    checkAligned(clauses, marginOf(node))
    if (type === 'try_statement' && !clauses.length) report(node.startIndex, '`try` needs `except` or `finally`')
    return [...clauses, ...parts.filter((part) => part.type === 'block')]
  }
  /** Returns the parts that stand outside brackets. */
  function checkLineBreaks(whole: Part) {
    const parts = partsOf(whole.node.children)
    let depth = 0
    return parts.filter(({ node, type }, index) => {
      const before = depth ? undefined : parts[index - 1]?.node
      const gap = before ? body.slice(before.endIndex, node.startIndex) : ''
      if (gap.includes('\n') && !/\\\r?\n/.test(gap)) {
        report(node.startIndex - gap.length, 'the line ends in the middle of a statement')
      }
      depth += Number('([{'.includes(type)) - Number(')]}'.includes(type))
      return !depth && type !== 'string' && spansLines(node)
    })
  }

  const pending = partsOf([root])
  for (let part; (part = pending.pop());) {
    const isBlock = part.type === 'module' || part.type === 'block'
    const check = isBlock ? checkBlock : COMPOUND.test(part.type) ? checkCompound : checkLineBreaks
    for (const next of check(part)) pending.push(next)
  }
  return faults
}
