import type { Node } from 'web-tree-sitter'
import { clip } from '../refusal.ts'
import { readableC, weighCFaults } from './c.ts'
import { type Fault, linesAround } from './fault.ts'
import { pythonFaults } from './python.ts'
import { type Budget, type Grammar, loadGrammar, spansLines, walk, withTree } from './trees.ts'

const CLOSERS: Record<string, string | undefined> = { '(': ')', '[': ']', '{': '}' }

/** Valid code that a grammar fails on, most of it newer than the grammar. */
const UNKNOWN_SYNTAX: Partial<Record<Grammar, RegExp>> = {
  // Defaults of type parameters, a starred literal in a bare tuple, and lazy imports.
  python: /\b(?:type|def|class) +\w+\[[^=]*=|(?:[,=]|\breturn|\bin) *\*[[(]|^\s*lazy +(?:import|from) /m,
  go: /\bnew\(/,
  // Safe foreign items, a bound on a unit struct, and the free syntax of macros.
  rust: /\bsafe +(?:fn|static)\b|\bstruct [^{(;]+\bwhere\b|\b(?:try|str)!|[$~]/,
  // Module imports, statements before `super()`, patterns, and annotated varargs.
  java: /\bimport +module\b|\b(?:super|this)\(|\bcase +(?:final\b|[\w.]+(?:\(| +_))|\binstanceof +[\w.]+\(|@\w+ *\.\.\./,
}

const shown = (node: Node) => `\`${clip(node.text.slice(0, 200).split(/\r?\n/)[0] ?? '', 40)}\``

/** An error holds all that the parser gave up on, which may begin far above its cause. */
function explain(error: Node): { at: number; message: string } {
  const open: Node[] = []
  for (const child of error.children) {
    if (CLOSERS[child.type]) open.push(child)
    else if (CLOSERS[open.at(-1)?.type ?? ''] === child.type) open.pop()
  }
  const bracket = open.at(-1)
  if (bracket)
    return { at: bracket.startIndex, message: `\`${bracket.type}\` is not closed, or what follows is invalid` }
  const loose = (spansLines(error) && error.children.find((child) => !child.isNamed || child.hasError)) || error
  return { at: loose.startIndex, message: `invalid syntax at ${shown(loose)}` }
}

function grammarFaults(root: Node): Fault[] {
  const faults: Fault[] = []
  walk(root, (node) => {
    const blind = { from: node.startIndex, to: node.endIndex }
    const faulty = node.children.filter((child) => child.hasError)
    if (node.isError) faults.push({ ...explain(node), blind })
    else if (node.isMissing) faults.push({ at: blind.from, message: `\`${node.type}\` is missing`, blind })
    else if (!faulty.length) faults.push({ at: blind.to, message: `invalid syntax after ${shown(node)}`, blind })
    return node.isError ? [] : faulty
  })
  return faults
}

export async function treeFaults(grammar: Grammar, body: string, budget: Budget): Promise<Fault[]> {
  await loadGrammar(grammar)
  const isC = grammar === 'c' || grammar === 'cpp'
  const source = isC ? readableC(body) : body
  // Some grammars want the last line to end.
  const faults = withTree(grammar, `${source}\n`, budget, (root) =>
    root.hasError ? grammarFaults(root) : grammar === 'python' ? pythonFaults(root, body) : [],
  )
  if (!faults) throw new Error('the parser ran out of time')
  if (isC && faults.length) return weighCFaults(faults, body)
  const mayBeValid = (fault: Fault) => UNKNOWN_SYNTAX[grammar]?.test(linesAround(body, fault))
  return faults.map((fault) => (mayBeValid(fault) ? { ...fault, doubt: 'syntax that it does not know' } : fault))
}
