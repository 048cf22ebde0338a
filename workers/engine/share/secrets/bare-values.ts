// A value without quotes after a secret's name. Code and sentences put words there too.
import type { SecretKind } from '../../api/share.ts'
import { looksRandom, type Report } from './found.ts'
import { isVariable, kindOfName, meaningOf } from './names.ts'
import { matchAt } from './rules.ts'
import {
  CODE_WORD,
  DESCRIPTION,
  isFilePath,
  isLiteralSecret,
  isUnusual,
  isValue,
  isWorkingFolder,
  kindOfPair,
  SECRET_VARIABLE,
} from './values.ts'

const PROSE_SEPARATOR = /^[ \t](is:? )?$|^ [a-zI]\w+:? (?!=)/
/** Commands that set a variable with no sign between name and value. */
export const SETTER = /(?:\bENV|\bsetx|\bsetenv|\bset -\w+|\blogin \S+|#define) $|\blogin \S+\r?\n[ \t]*$/
/** A name in code whose digits belong to a standard, such as `oauth2Client`. */
const NAME_WITH_DIGITS = /^(oauth[12]|auth0|sha\d{1,3}|md5|base\d\d|utf\d\d?|s3|v\d)([A-Z][a-z]{2,})+$/
/** Ends at a space, at an escaped line end, at a closing tag, or at a quote that closes the text around it. */
const BARE = /["']?((?:(?!\\[nrt"]|<\/|\]\]>|["'`]{1,4}(?:[\s,;.)\]}]|$))[^\s，。；、）]){1,256})/y
const REST_OF_LINE = /[^\r\n]{0,200}/y
/** What tools put before a line: its number, a diff's sign, a list's dash. */
const LINE_START = /(?:^|[\r\n])[ \t]*(?:\d+[:|\t][ \t]*)?(?:[-+#][ \t]*)?(?:export )?$/

const EXPRESSION = /^[!&*]?[a-z_$][\w$]*(\??\.[a-z_$][a-z_$]*\d{0,2})+!?$|^[\w$.?]*[([<]([^\d]*$|["'])|^[{[(|>]|^\/\*/i
/** A call, an index, or a member of a module. */
const CALL =
  /^[^\d!@#%^&*+(]+\d{0,3}\((?:.*\)|[\w.]*,)[,;)]*$|^!?[a-z_][A-Za-z_.]*(?:\[(?:\w{1,2}\]|:)|\.length\b)|^!?[a-z_]\w*(?:\.\w+)+\(|^exports\./
const DECLARATION = /\b(?:const|let|var|val) $/
/** Too long for a minified name, and with no sign that code would have. */
const SECRET_IN_CODE = /^[^\s()[\]{},;:.]{8,}(?:[,;)}]|$)/
const MINIFIED = /(?:[{}()]|,\w+:)\S*(?:[{}()]|,\w+:)/

/** A member of an object or an argument list follows one of these. A line of YAML does not. */
const CONTINUES_CODE = /[,{(][ \t\r]*\n[^\n]*$/
/** Code even on a line of its own: a well-known object, a call, a type, or the start of a longer value. */
const SURELY_CODE =
  /^[!&*]?(this|self|req|request|ctx|props|args|opts|options|config|settings|env|var|local|data|form|body|values|user)\??\.|\([a-z_.]*\)|[([]["']|^[\w.]+[[<][a-z.[\]<>]*[\]>]$|^n?(var)?(char|binary|string)\d?\(|[,;([{]$|^\W*\d?$/i

const looksLikeCode = (word: string, whole: string) => EXPRESSION.test(word) || CALL.test(whole)

export interface Assignment {
  name: string
  separator: string
  /** The text before the name. */
  lead: string
}

/** Without what follows a value in a query, a connection string or a sentence. */
function wordOf(whole: string, lead: string) {
  if (/[?&]$/.test(lead)) whole = whole.replace(/[&#].*|\)\].*/, '')
  if (!LINE_START.test(lead)) whole = whole.replace(/(?<=.{4})[&;][A-Za-z_]{4,}=.*/, '')
  if (lead.endsWith(';')) whole = whole.replace(/[;?][A-Za-z]\w*=.*/, '')
  return /^\{[^{}]*\}(?=[,;.)]*$)/.exec(whole)?.[0] ?? whole.replace(/(?<![,;.:)\]}])[,;.:)\]}]+$/, '')
}

/** A value without quotes, and what its surroundings say. */
function bareValueAt({ name, separator, lead }: Assignment, text: string, at: number) {
  const [matched = '', whole = ''] = matchAt(BARE, text, at) ?? []
  const word = wordOf(whole, lead)
  const rest = (matchAt(REST_OF_LINE, text, at + matched.length)?.[0] ?? '').replace(/\s#.*/, '').trimEnd()
  const startsLine = LINE_START.test(lead)
  const isFlag = name.startsWith('--') || (name.startsWith('-') && separator === ' ' && /\S $/.test(lead))
  const isSet = SETTER.test(lead) && separator === ' ' && (isVariable(name) || name === 'password')
  const isOwnLine = startsLine && !rest && word === whole
  const isMarked = isFlag || /[>[]$/.test(separator) || separator.includes('\n')
  const isProse = PROSE_SEPARATOR.test(separator) && !isFlag
  return {
    whole,
    word,
    rest,
    start: at + matched.length - whole.length,
    startsLine,
    isProse,
    /** The shell and a URL have no other use for a word here. */
    isText: (isVariable(name) && /^(=|:-)$/.test(separator)) || isSet || /[?&]$/.test(lead),
    isConfig: isMarked || (isOwnLine && separator !== ' = ' && !CONTINUES_CODE.test(lead) && !isProse),
    isSetting:
      isMarked ||
      isOwnLine ||
      (separator === '=' && (word === whole || lead.endsWith(';') || /^[&;]\w/.test(whole.slice(word.length)))),
  }
}

type Bare = ReturnType<typeof bareValueAt>

function isCode({ name, separator, lead }: Assignment, { whole, word }: Bare) {
  // A test runner's PASS is a verdict.
  if (isWorkingFolder(name, word) || (name === 'PASS' && separator !== '=')) return true
  if (separator === ' ' && name === 'pass' && /[/*]/.test(word)) return true
  if (SECRET_IN_CODE.test(whole) && isUnusual(word.replace(/[,;)}].*/, ''))) return false
  if (separator === ' = ' && (DECLARATION.test(lead) || whole.endsWith(';'))) return true
  return /^[:=]$/.test(separator) && /[.,{;]$/.test(lead) && MINIFIED.test(lead.slice(-40) + whole.slice(0, 40))
}

/** A password or a seed of several words, up to the end of its line. */
function isPhrase({ name, separator }: Assignment, { whole, rest, startsLine, isText }: Bare) {
  const mayHaveWords = kindOfName(name) === 'password' || /mnemonic|phrase/i.test(name)
  if (!mayHaveWords || !startsLine || !/^( [\p{L}\d]+[!?.]?){1,23}$/u.test(rest)) return false
  if (isText) return true
  const isWords = separator === ': ' && /^[a-z]+( [a-z]+){2,}$/i.test(whole + rest)
  return isWords && (isVariable(name) || !DESCRIPTION.test(whole + rest))
}

/** Of a word that only stands after a secret's name, as code and sentences do too. */
function isLikelySecret({ name, separator, lead }: Assignment, kind: SecretKind, bare: Bare) {
  const { whole, word, rest, startsLine, isProse, isSetting } = bare
  if ((word.length > 40 && /[({]/.test(word)) || isFilePath(word) || (kind === 'token' && NAME_WITH_DIGITS.test(word)))
    return false
  if (looksLikeCode(word, whole)) {
    const isConfigLine = startsLine && !rest && /^(:[ \t]+|=)$/.test(separator) && !CONTINUES_CODE.test(lead)
    return (
      isConfigLine &&
      kind !== 'token' &&
      !SURELY_CODE.test(whole) &&
      !/^(this|self)\./.test(name) &&
      isLiteralSecret(kind, whole)
    )
  }
  if (word.length < (kind === 'password' ? (isProse ? 6 : 4) : isProse ? 16 : 8) || /^\p{sc=Han}/u.test(word))
    return false
  if (isUnusual(word)) return true
  if (CODE_WORD.test(word) || SECRET_VARIABLE.test(word)) return false
  if (isSetting && !isProse) return kind !== 'token' || isVariable(name) || word.includes('-')
  const endsSentence = !rest && /^[\p{L}-]+\.?$/u.test(whole) && /^(?: is:?| [a-z ]+ to|:\*{0,2}) $/.test(separator)
  return (
    endsSentence &&
    /^passw(or)?d$/i.test(name) &&
    !DESCRIPTION.test(word) &&
    !/[({,]\s*$/.test(lead.replace(/\w+: \S+, $/, ''))
  )
}

export function reportBare(assignment: Assignment, text: string, at: number, report: Report): void {
  const bare = bareValueAt(assignment, text, at)
  const { name } = assignment
  const { whole, word, rest, start, startsLine, isText, isProse } = bare
  if (!isValue(word) || isCode(assignment, bare)) return
  const { kind, kindOfShape } = meaningOf(name)
  // It may end here, as in a connection string, or hold these signs. Angle brackets may be no part of it either.
  const first = word.replace(/[;&,].*/, '')
  const parts = [first, /^<(.*\d.*)>$/.exec(word)?.[1] ?? ''].filter((part) => part !== word && part.length >= 6)

  if (kind && isPhrase(assignment, bare)) {
    report({ kind, value: whole + rest, parts: looksRandom(word) ? [word] : [] }, start)
  } else if (kind && isText && word.length >= (kind === 'password' ? 3 : 6)) {
    // On a line of its own, a last full stop or bracket belongs to the value.
    const isWhole = startsLine && !rest && word.length >= 6 && /^[.:)\]}]+$/.test(whole.slice(word.length))
    report({ kind, value: isWhole ? whole : word, parts: isWhole ? [word, ...parts] : parts }, start)
  } else {
    // `token 1234` counts something.
    const isPair = (first === word || !kind) && !(isProse && !kindOfShape && kind !== 'password')
    const paired = isPair ? kindOfPair(name, first, isText || bare.isConfig) : undefined
    if (paired) report({ kind: paired, value: first }, start)
    else if (kind && !isText && isLikelySecret(assignment, kind, bare))
      report({ kind, value: looksLikeCode(word, whole) ? whole : word, parts }, start)
  }
}
