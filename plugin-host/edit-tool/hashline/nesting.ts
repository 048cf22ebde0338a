import type { Text } from '../text/text.ts'
import type { Syntax } from './languages.ts'

/** What the brackets of one line do, leaving out those in comments and literals. */
export interface LineNesting {
  depthBefore: number
  lowestDepth: number
  depthAfter: number
  opensBrace: boolean
  /** The line begins inside a comment or a literal, or is joined to the one above. */
  continues: boolean
  /** A closing bracket is of the wrong kind, so the scan may have misread something. */
  mismatched: boolean
}

const CLOSERS: Record<string, string | undefined> = { '(': ')', '[': ']', '{': '}' }
const TEMPLATE_TEXT = /(?:[^`\\$]+|\\[^]|\$(?!\{))*(`|\$\{)?/y
const REGEX_LITERAL = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,1000}\//y
const OPERATOR = /^|[(,=:[!&|?{;*%~^]|=>|(?<![+-])[+-]/
const KEYWORD = /\b(?:return|typeof|case|in|of|yield|await|void|else|throw|default)/
const CONDITION = /\b(?:if|while|for)\s*\((?:[^()]|\([^()]*\))*\)/
const BEFORE_REGEX = new RegExp(`(?:${OPERATOR.source}|${KEYWORD.source}|${CONDITION.source})\\s*$`)
const LOOK_BEHIND = 80

/** Yields one entry per line. */
export function* scanNesting(text: Text, { tokens, isScript }: Syntax): Generator<LineNesting, undefined> {
  const { body } = text
  const pattern = new RegExp(tokens)
  const open: string[] = []
  const begin = (continues: boolean): LineNesting => {
    const depth = open.length
    return {
      depthBefore: depth,
      lowestDepth: depth,
      depthAfter: depth,
      opensBrace: false,
      continues,
      mismatched: false,
    }
  }
  const readAt = (sticky: RegExp, at: number) => {
    sticky.lastIndex = at
    const match = sticky.exec(body)
    if (match) pattern.lastIndex = sticky.lastIndex
    return match
  }
  let [index, line] = [0, begin(false)]
  function* advanceTo(offset: number, continues: boolean) {
    while (index < text.count && text.offset(index + 1) <= offset) {
      yield { ...line, depthAfter: open.length }
      index++
      line = begin(continues)
    }
  }

  for (let match = pattern.exec(body); match; match = pattern.exec(body)) {
    const [token] = match
    yield* advanceTo(match.index, false)
    const closer = token.length === 1 ? CLOSERS[token] : undefined
    let inTemplate = token === '`'
    if (closer) {
      open.push(closer)
      line.opensBrace ||= token === '{'
    } else if (token === ')' || token === ']' || token === '}') {
      const expected = open.pop()
      inTemplate = expected === '`' && token === '}'
      line.mismatched ||= expected !== token && !inTemplate
      line.lowestDepth = Math.min(line.lowestDepth, open.length)
    } else if (token === '/' && BEFORE_REGEX.test(body.slice(Math.max(0, match.index - LOOK_BEHIND), match.index))) {
      readAt(REGEX_LITERAL, match.index)
    }
    const interpolates = isScript && inTemplate && readAt(TEMPLATE_TEXT, pattern.lastIndex)?.[1] === '${'
    const joinsLines = token.startsWith('\\')
    yield* advanceTo(pattern.lastIndex - (joinsLines ? 0 : 1), true)
    if (interpolates) open.push('`')
  }
  yield* advanceTo(Infinity, false)
}
