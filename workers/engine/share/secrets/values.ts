// Tells a secret from what else may stand in its place: a placeholder, a variable, a type, a path, a message.
import type { SecretKind } from '../../api/share.ts'
import { looksRandom } from './found.ts'
import { isVariable, meaningOf } from './names.ts'

const NO_VALUE =
  /^(\$\{.*|\$\(.*|\$[A-Z_][A-Z_\d]*|\$[a-z_]+|\$\d|%[a-z_]+\d?%|%[sdv]|\{\{.*|\{[a-z_.]*\d?\}|<<.*|<[a-z]*|[x*.•…_:-]+|\W\W?|(sk-)?(your|xxx)[a-z_ -]*|true|false|null|none|nil|undefined|yes|no|on|off|n\/a|required|optional|include|omit|same-origin|bearer|basic|token|authentication)$/i
/** Between angle brackets, these tell the reader what to fill in, or that something was taken out. */
const PLACEHOLDER_WORDS =
  /\s|^<[^a-z\d]*>$|^<\|.*\|>$|^<\/|\/>$|^<[a-z]+([-_][a-z]+\d?)+>$|^<[a-z]{1,5}>$|(?<![a-z\d@$])(your|my|the|insert|enter|here|pass(word|wd|phrase)?|pwd|secret|token|(api)?key|value|string|redacted|hidden|masked|removed|omitted|example|placeholder|change_?me|generated?|random|unset|empty|required|optional|sensitive|credentials?|base64|sha\d+|chars?)(?![a-z\d!@#$%])|[^ -~]/i
/** What a sentence or a comment says of a password, in place of the password. */
export const DESCRIPTION =
  /\b(?:\w{2,}(?:ed|ing|ly|[ai]ble|ive|al|[ae]nt|ic|ous|[ao]ry|less|tion)|wrong|incorrect|(?:in)?valid|empty|blank|weak|strong|(?:in)?secure|(?:un)?safe|(?:un|re)?set|(?:un)?known|hidden|given|shown|right|fine|good|okay|short|long|above|below|there|here|plain(?:text)?|private|public|simple|unique|stale|random|same|ready|gone|lost|used|an?|the|of|to|for|is|be|in|if|or|not|no|must|your|user|string|pass(?:word)?)\b|^correct$/i
export const REGULAR_EXPRESSION = /\(\?[:=!P<]|\[(?:\^|a-[zf]|A-[ZF]|0-9)/
const READS_VARIABLE = /^(?:process\.env|import\.meta\.env|os\.(?:getenv|environ))\b/
const VERSION_RANGE = /^[~^]\d+\.\d+\.\d/
/** A sentence or a caption that speaks of the password, as a form and its translations have them. */
const FORM_LABEL =
  /^(?=.*\b[Pp]asswords?\b)(?:Enter|Forgot|Confirm|Reset|Invalid|Incorrect|Change|Update|Repeat|New|Old|Current|Show|Hide|Please|Your|Passwords?)(?:,? (?:[a-z']+|Password|\d{1,2}(?= )))+[.?!:]?$|^(?=.*密码)(?:[\p{sc=Han}，。！？：]|(?<!\d)\d{1,2}(?=[位个]))+$/u
/** `$DB_PASS` and `$db_pass` name a variable. `$uperSecret9` and `$ecret1` are passwords that start with the sign. */
const DOLLAR_PASSWORD = /^\$(?=\w*[a-z])(?=\w*\d)(?:(?=\w*[A-Z])\w+|(?!\w*(?:pass|pw|secret|token|key))[a-z\d]{6,})$/
/** What a lexer or a highlighter calls a token. */
const TOKEN_CLASS =
  /^(identifier|operator|punctuation|delimiter|whitespace|variable|constant|function|keyword|comment|string|number)(\.[a-z.]+)?$/
export const CODE_WORD =
  /^(str(ing)?|int|number|bool(ean)?|bytes|u?int\d+array|text|any|unknown|object|await|new|function|async|lambda|typeof|value|input|data|self|this|args?|config|result|default|the|not|pass(word|wd)?|pwd|secret|token|key)$/i
/** A variable that holds a secret, such as `dbPassword` or `API_KEY`. */
export const SECRET_VARIABLE =
  /^(?=.*(_|[a-z][A-Z]))(?=.*([Pp]ass|PASS|[Pp]wd|[Ss]ecret|SECRET|[Tt]oken|TOKEN|[Kk]ey|KEY))\w+$/

/** A key in Base64 can begin with a slash too. */
export const isFilePath = (value: string) =>
  /^(\.{0,2}|~)\/[\w.-]+\//.test(value) && !(/[A-Z]/.test(value) && /\d/.test(value))

/** The shell's `PWD` is no password, but a connection string's is. */
export const isWorkingFolder = (name: string, value: string) =>
  name === 'PWD' && /^(\.{0,2}\/|[A-Za-z]:[/\\])/.test(value)

export const isUnusual = (word: string) => looksRandom(word) || /\w[!@#$%^&*+]/.test(word)

const isPlaceholder = (value: string) =>
  /^<.*>$/.test(value)
    ? PLACEHOLDER_WORDS.test(value.replace(/(?<=[a-z]{2})(?=[A-Z][a-z]{2})/g, '-'))
    : NO_VALUE.test(value) && !DOLLAR_PASSWORD.test(value)

export const isValue = (value: string) =>
  value.trim() !== '' && !isPlaceholder(value) && !READS_VARIABLE.test(value) && !value.includes('[masked-')

/** A quoted value, or one that is a field of its own. Any text can be a password, but a token is long and unbroken. */
export const isLiteralSecret = (kind: SecretKind, value: string) =>
  value.length > 2 &&
  isValue(value) &&
  !isFilePath(value) &&
  !VERSION_RANGE.test(value) &&
  !(value.length < 200 && FORM_LABEL.test(value)) &&
  !/^password$/i.test(value) &&
  (kind === 'password' || (value.length >= 8 && !TOKEN_CLASS.test(value) && (!/\s/.test(value) || kind === 'key')))

/** A cell of a table or a member of a list, where types, rules and the names of secrets are common too. */
export const isListedSecret = (kind: SecretKind, value: string, mayBePlain: boolean) =>
  /^[!-~]{4,}$/.test(value) &&
  isLiteralSecret(kind, value) &&
  !CODE_WORD.test(value) &&
  !(isVariable(value) && SECRET_VARIABLE.test(value)) &&
  (kind === 'password' || /[a-z]/i.test(value)) &&
  !/^(?:[a-z]+:\d+|(?:var)?char\(\d+\)|https?:.*)$/.test(value) &&
  (mayBePlain ? !SECRET_VARIABLE.test(value) || /\d/.test(value) : value.length >= 6 && isUnusual(value))

/**
 * The kind of a value that only so telling a name makes a secret: a PIN, a session id, a number, a few characters.
 * A lexer's `token` is short too, but has no digit. `isText` says that the value cannot be a name or a type in code.
 */
export function kindOfPair(name: string, value: string, isText: boolean) {
  const { kind, isClear, kindOfShape } = meaningOf(name)
  const shaped = kindOfShape?.(value)
  if (shaped ?? !isClear) return shaped
  if (!/^(?:[\w!@#$%^&*+-]{1,7}|\d+)$/.test(value) || !isValue(value) || CODE_WORD.test(value)) return undefined
  const isTelling = /^\d{3}|^(?=.*\d)\w{4}/.test(value) && !/^(u?int|float|[uif])\d+$/i.test(value)
  return isTelling || (isText && !/^[Tt]oken$/.test(name)) ? kind : undefined
}
