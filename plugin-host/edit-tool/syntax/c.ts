// C's grammar sees the text before the preprocessor has run, so a good deal of valid code looks wrong to it.
import { type Fault, linesAround } from './fault.ts'

const COMMENT = /\/\/(?:\\\r?\n|.)*|\/\*[^]*?(?:\*\/|$)/
const LITERAL = /R"([^\s()\\]{0,16})\([^]*?\)\1"|"(?:\\\r?\n|\\.|[^"\\\n])*"|\b\d[\w']*|'(?:\\.|[^'\\\n])*'/
const COMMENT_OR_LITERAL = new RegExp(`${COMMENT.source}|${LITERAL.source}`, 'g')
const DIRECTIVE_OR_BRACKET = /^[ \t]*#[ \t]*(\w*)((?:\\\r?\n|.)*)|[()[\]{}]/gm
const OPENERS: Record<string, string | undefined> = { ')': '(', ']': '[', '}': '{' }

/** The two halves of `extern "C" { }` stand in separate conditions, which no grammar can follow. */
const CPLUSPLUS_GUARD = /(?<=^#\s*if.*__cplusplus.*\r?\n)\s*(?:extern "C"\s*\{|\}.*)(?=\s*#\s*endif)/gm
const EXPORT_MACRO = /(?<=(?<!\()\b(?:class|struct) )[A-Z][A-Z\d_]+(?= +(?!final\b)\w+(?: final)?\s*[:{])/g

/** Macros are named as `API`, `Py_HEAD`, `__init` and `PRIu64` are. */
const NAME = String.raw`\b(?:[A-Z][A-Z\d]+\b|(?:[A-Z][A-Za-z\d]*)?_\w+|(?:PRI|SCN)\w+)`
const CALL = String.raw`\b(?!(?:if|for|while|switch|return|sizeof)\b)\w+[ \t]*\(`
const ARGUMENTS = String.raw`(?:[^()]|\([^()]*\))*`
/** What the grammar fails on, though a macro or a compiler's extension can make it valid. */
const MACRO_SIGNS = [
  // A name beside another word, as in `API int f()`, or on its own, or with arguments.
  String.raw`${NAME}[ \t]*[\w"(]|(?:\w[ \t]+(?<!\breturn )|[")\]][ \t]*)${NAME}|^[ \t]*${NAME}[ \t\r:]*$`,
  // A call that heads a block or a deeper line, as a loop does, or that stands where no statement can.
  String.raw`^[ \t]*${CALL}${ARGUMENTS}\)(?:\s*\{|[ \t]*\w)|^([ \t]*)${CALL}${ARGUMENTS}\)\s*\n\1[ \t]|^${CALL}`,
  // Qt's keywords, the compilers' own, a range of cases, and a default for a pointer without a name.
  String.raw`\b(?:slots|signals|emit|asm|typeof|restrict|noreturn|complex)\b|\.\.\.|\* =`,
].map((sign) => new RegExp(sign, 'm'))
/** A type, an operator or nothing as an argument. It explains no missing semicolon. */
const ODD_ARGUMENT = /(?:\w\(|,)\s*(?:(?:\w+\s+)+\w+|(?:\w+\s+)*\w+\s*\*[\s*]*|[-+*/<>=!&|]+)\s*[,)]|,\s*[,)]/

const blank = (text: string) => text.replace(/./g, ' ')

/** Blanks the two idioms that would throw the grammar off for a whole header. */
export function readableC(body: string): string {
  const unguarded = body.includes('__cplusplus') ? body.replace(CPLUSPLUS_GUARD, blank) : body
  return unguarded.replace(EXPORT_MACRO, blank)
}

/** Keeps every offset. A literal becomes a string of spaces. */
const withoutProse = (body: string) =>
  body.replace(COMMENT_OR_LITERAL, (text) => {
    if (/^\d/.test(text)) return text
    return text.startsWith('/') ? ' '.repeat(text.length) : `"${' '.repeat(text.length - 2)}"`
  })

/** The first bracket without a partner, reading one branch of each condition. */
function unpairedBracket(code: string): Fault | undefined {
  const open: RegExpExecArray[] = []
  const conditions: ('taken' | 'pending' | 'past')[] = []
  const faultAt = ({ index: at, 0: bracket }: RegExpExecArray, what: string) => ({
    at,
    message: `\`${bracket}\` ${what}`,
    blind: { from: 0, to: Infinity },
  })
  for (const token of code.matchAll(DIRECTIVE_OR_BRACKET)) {
    const [text, directive, rest = ''] = token
    if (directive === undefined) {
      if (conditions.some((state) => state !== 'taken')) continue
      const opener = OPENERS[text]
      const last = opener && open.pop()
      if (!opener) open.push(token)
      else if (!last || (last[0] === '{' && opener !== '{')) return faultAt(token, 'closes nothing')
      else if (last[0] !== opener) return faultAt(last, 'is not closed')
    } else if (directive.startsWith('if')) conditions.push(rest.trim() === '0' ? 'pending' : 'taken')
    else if (directive.startsWith('el')) conditions.push(conditions.pop() === 'pending' ? 'taken' : 'past')
    else if (directive === 'endif') conditions.pop()
    // Such a macro may be any brace's partner.
    else if (directive === 'define' && rest.split('{').length !== rest.split('}').length) return undefined
  }
  const last = open.at(-1)
  return last && faultAt(last, 'is not closed, or a later one took its partner')
}

/** Tells the faults that a compiler would find too from those that the preprocessor may take away. */
export function weighCFaults(faults: Fault[], body: string): Fault[] {
  const code = withoutProse(body)
  const bracket = unpairedBracket(code)
  if (bracket) return [bracket]
  const defined = new Set(Array.from(code.matchAll(/^[ \t]*#[ \t]*define[ \t]+(\w+)/gm), ([, name]) => name))
  function mayBeValid(fault: Fault) {
    // The parser may miss a token only after the comments that follow its place.
    const at = fault.blind.to > fault.blind.from ? undefined : code.slice(0, fault.at).trimEnd().length
    const lines = linesAround(code, at ? { ...fault, at, blind: { from: at, to: at } } : fault)
    // The brackets pair up, so a complaint about one is the echo of an earlier stumble.
    if (/^`(?:[^;]+` is missing|.` is not closed)|at `[)\]}]/.test(fault.message)) return true
    if (fault.message !== '`;` is missing' && ODD_ARGUMENT.test(lines)) return true
    const usesOwnMacro = lines.match(/\b[a-z]\w*/gi)?.some((word) => /[a-z]/.test(word) && defined.has(word))
    return usesOwnMacro || /^[ \t]*#|\\\r?$/m.test(lines) || MACRO_SIGNS.some((sign) => sign.test(lines))
  }
  // After a stumble, the parser is not trusted until the definition has ended.
  let trustedFrom = 0
  return faults
    .toSorted((a, b) => a.at - b.at)
    .map((fault) => {
      if (fault.at >= trustedFrom) {
        if (!mayBeValid(fault)) return fault
        trustedFrom = code.indexOf('\n}', fault.blind.to) + 1 || Infinity
      }
      return { ...fault, doubt: 'a macro' }
    })
}
