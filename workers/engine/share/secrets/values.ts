// Tells a secret from what else may stand in its place: a placeholder, a variable, a type, a path, a caption.
import { FOREIGN_PASSWORD } from './names.ts'
import { isCommon, isSaid, isTechnical, isWord, piecesOf, randomnessOf, wordShareOf } from './words.ts'

const NO_VALUE =
  /^(\$\{.*|\$\(.*|\$[A-Z_][A-Z_\d]*|\$[a-z_]+|\$env:\w+|\$\d|%[a-z_]+\d?%|%[sdvq]|%\(\w+\)s|#?\{\{.*|#?\{[a-z_.]*\d?\}|<<.*|<[a-z]*|<%.*|[x*.•…_:-]+|\W\W?|(sk-)?(your(?=[_ -]|pass|key|api|token|secret)|xxx)[a-z_ -]*|true|false|null|none|nil|undefined|yes|no|on|off|n\/a|required|optional|include|omit|same-origin|bearer|basic|[[<]?redacted[\]>]?)$/i
/** `$DB_PASS` and `$db_pass` name a variable. `$uperSecret9` is a password that starts with the sign. */
const DOLLAR_PASSWORD = /^\$(?=\w*[a-z])(?=\w*\d)(?:(?=\w*[A-Z])\w+|(?!\w*(?:pass|pw|secret|token|key))[a-z\d]{6,})$/
const BLANK_TO_FILL = /^[a-z\d]+(?:[-_][a-z]+)+$|^[a-z]+$(?<!.{8})/i
const READS_VARIABLE = /^(?:process\.env|import\.meta\.env|os\.(?:getenv|environ))\b|\$\{|\[masked-/
const FOREIGN_CAPTION = new RegExp(String.raw`^(?:\D* )?(?:${FOREIGN_PASSWORD})(?![a-z])[^\d!@#]*$`, 'i')

/** A key in Base64 can begin with a slash too. */
export const isFilePath = (value: string) =>
  /^(?:(?:\.{0,2}|~)\/[\w.@-]+(?:\/|$)|[A-Za-z]:[/\\])/.test(value) && randomnessOf(value) < 6

export function isValue(value: string) {
  const inBrackets = /^<(.*)>$/.exec(value)?.[1]
  if (inBrackets !== undefined && !NO_VALUE.test(value))
    return /^[\w!@#$%^&*+-]+$/.test(inBrackets) && !isCommon(inBrackets) && !BLANK_TO_FILL.test(inBrackets)
  if (!value.trim() || READS_VARIABLE.test(value) || (value.length < 80 && FOREIGN_CAPTION.test(value))) return false
  return !NO_VALUE.test(value) || DOLLAR_PASSWORD.test(value)
}

/** A type or a keyword. */
export const CODE_WORD =
  /^(str(ing)?|u?int\d*|[uif]\d\d?|number|bool(ean)?|bytes|uint\d+array|(var)?char|text|any|unknown|object|await|new|function|async|lambda|typeof|value|input|data|self|this|args?|config|result|default|the|not|pass(word|wd)?|pwd?|secret|token|key)$/i

/** Names whose digits belong to a standard or a platform. */
const STANDARD =
  /(?:sha|md|base|b|utf|ucs|aes|des|rc|rsa|ecdsa|ed|curve|secp|nistp?|fips|pep|binary|[ehpr]s|argon|pbkdf|pkcs|x|oauth|auth|ipv|tlsv?|sslv?|http|socks|u?int|float|complex|win|amd|arm|aarch|python|iso|rfc|cp|windows|latin|crc|poly|chacha|blake|ripemd|log|cve|gb|ec|krb|ntlmv|ubuntu|centos|system|es|java|jdk|node|php|neo|i|k|s|h|v)[-_]?\d+/gi
/** An address, a file, a version, a size, a date, a colour, an anchor or a format string. */
const OTHER_THING =
  /\.[a-z]{1,6}\d?$|\d\.\d|^\d+[a-z]{1,5}$|\d-\d\d-\d|^(?:0[xbo]|#)[\da-fA-F_]+$|^[a-z]+2[a-z]+$|^(?![a-f]+\d+$)[\da-f]{7,}$|#L\d|%[-\d.]*[sdxvf]|%[\dA-F]{2}|^[$@%&*#.-]|&&|\?\.|^![A-Za-z]+\d*[A-Z]?[a-z]*$|![rsa]$|\.[a-z]{2,4}#|\$\d$|&#|^U\+|^(?:gh|pr|bug|issue|rt|bpo)\W?\d+$|[Ii]ssue|\.(?:COM|ORG)$|&(?:amp|[gl]t|apos|quot)$|\$$(?<=\W.)|^[A-Z]{2,4}#|^[A-Z]+[-_]?\d+$|^(?:root|admin|ubuntu|git|user)@[a-z]|^[a-z-]+@\d\d?$|\w{8}\$[A-Za-z]+$|^return!|[a-zA-Z]%\d\d?$(?<=.{16})|&0x|\.#/
const SIGN = /[!@#$%^&*]/

/** A variable that holds a part of a login is named for it. */
const NAMES_LOGIN =
  /^(?:pass(?:w|phr|code|e?$)|requirepass|pwd?$|secret|token|keys?$|auth|cred|user|login|(?:en|de|b)?crypt)/i

const namesLogin = (name: string) =>
  !/^(?:my|super|top|very)/i.test(name) && piecesOf(name).some((piece) => NAMES_LOGIN.test(piece))

/** Sentences about keys and passwords name these. */
export const ALGORITHM =
  /^(?:[bs]crypt|argon2\w{0,2}|pbkdf2|md5|base64(?:url)?|pkcs\d+|sm[234]|ed25519|(?:(?:scram-)?sha|aes|rsa|[ehr]s)-?(?:1|128|192|256|384|512|1024|2048|4096)?(?:-[a-z]{3})?)$/i

/** Letters with digits or signs, as people make passwords, and unlike any name that code or a manual would have. */
export function isPasswordLike(word: string) {
  if (!/^(?=.*[a-z])[\w!@#$%^&*?~+.-]{6,64}$/i.test(word) || OTHER_THING.test(word)) return false
  const own = word.replace(STANDARD, (name, at: number) =>
    /[a-z]/i.test(word.charAt(at - 1)) && /^[a-z]/.test(name) ? name : /^.[-_]?\d{4}/.test(name) ? name : '',
  )
  if (SIGN.test(own.replace(/[!?*]$/, ''))) return /\d/.test(own) || /^(?=.*[A-Z])(?=.*[a-z])/.test(own)
  if (/[_.+~?-]/.test(own))
    return (
      /^(?:[A-Za-z]{3,}[_.-]\d{3,}|(?:[A-Z][a-z]{2,}[_.-]){2,3}\d+|[A-Z][a-z]{3,}_\w*\d\w*)\W?$/.test(own) ||
      (/^(?=.*\d)(?=.*[a-z])(?!.*\.\.)/.test(own) && randomnessOf(own) > 4)
    )
  return (
    /\d\d|[a-z]\d[a-z]|\d!$/i.test(own) ||
    (/\d/.test(own) && !isCommon(own)) ||
    (own.length >= 8 && randomnessOf(own) > 8)
  )
}

/** A file, a constant, a version or a method. */
const OTHER_NAME =
  /\.(?:\w\w?|[jt]sx|txt|env|ini|cfg|log|pem|xml|sql|csv|php|com|org|net|dev|json|ya?ml|toml|conf|html|test)$|^[^a-z]+$(?<!^[A-Z]{6,})|^\W|^_|^0x|[A-Z]_[A-Z]|[a-z][-@]\d\d?$|^(?:[gs]et|on|is|use)[A-Z]/
/** A number that is no time in seconds or milliseconds, or Chinese without the characters of a caption or a question. */
const NUMBER_OR_CHINESE =
  /^(?!1[5-9]\d{8}(?:\d{3})?$)\d{4,16}$|^[^ -~的了吗呢么多少不否没无必须请需应输入加密明文空错正确位字符随机默认填个一同在见已未]+$/
/** An installer puts any signs into the password that it makes. */
const GENERATED = /^(?=.*[a-z])(?=.*[A-Z])(?=.*[^\w.,:;/-].)(?![*&!]\w|.*(?:["'` ]|:\/\/|\$\{|\(\)|[,;{]$))/

/** Anything but what a sentence or code about logins would hold anyway. */
export function mayBePassword(value: string): boolean {
  if (!isValue(value) || CODE_WORD.test(value) || ALGORITHM.test(value)) return false
  if (NUMBER_OR_CHINESE.test(value)) return true
  if (GENERATED.test(value) && wordShareOf(value) <= 0.4 && randomnessOf(value.replace(/[\W_]/g, '')) > 0) return true
  if (OTHER_NAME.test(value) || /[^\w!@#$%&*. +-]/.test(value)) return false
  const words = value.split(' ')
  // A longer term may be words run together, so its place decides.
  if (words.length === 1) return !(/^[A-Z]?[a-z]{1,11}\d?$|^[A-Z]+$/.test(value) || isWord(value)) || !isTerm(value)
  const isCaption =
    words.some(namesLogin) ||
    isTechnical(value) ||
    (words.length === 2 && isSaid(words[0] ?? '') && isWord(words[0] ?? ''))
  return !isCaption && words.some((word) => word.length > 2 && !isTerm(word))
}

/** A word of computing, or one that is said of passwords. The last says what a compound is: `case-sensitive`. */
export function isTerm(value: string) {
  if (/[^\w.$-]/.test(value) || isPasswordLike(value)) return false
  const pieces = piecesOf(value.replace(/\d+$/, ''))
  const last = pieces.at(-1) ?? ''
  const isInCode = /[_.]|^[a-z]+[A-Z]/.test(value) && isTechnical(value)
  const isOfComputing = [last, last.replace(/s$/i, ''), value.toLowerCase().replace(/\W/g, '')].some(isTechnical)
  return (isSaid(last) && pieces.length < 3) || isOfComputing || isInCode || namesLogin(value)
}

/** The text of its line before and after a stretch, as far as a rule has reason to look. */
export function around(text: string, start: number, end: number, reach = 100) {
  const [before, after] = [text.slice(Math.max(0, start - reach), start), text.slice(end, end + reach)]
  return {
    before: before.slice(Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r')) + 1),
    after: after.split(/[\r\n]/, 1)[0] ?? '',
  }
}

const STRING = /"[^"]*"|'[^']*'|`[^`]*`/g
const CODE_LINE =
  /(?:(?<![Pp]ass\w* x ?|PASS\w* x);|[{(]|[\])}],|(?:\.| \| )\w+,|: (?:true|false),|^\s+\w+(?:, \w+)+,)\s*$|[\w\]][({]|:=|\s=\s(?!x \(\w+\)$).*[,)]|^(?!.* the )\s*(?:import|from|def|class|func|return|const|let|var|type|case|package|#\s*(?:define|include|if\w*))\b/

/** Whether a word stands on a line of code, outside its strings and comments. */
export function isNameInCode(text: string, start: number, end: number) {
  const { before, after } = around(text, start, end)
  const isInString = /["'`]|\/\/|# /.test(before.replace(STRING, '')) || /^["'`]/.test(after)
  return (
    !isInString &&
    (CODE_LINE.test(`${before}x${after}`.replace(STRING, '""').replace(/\(String\)/g, '')) || /^\s*=[^=]/.test(after))
  )
}

const NEARBY_CHARS = 20_000

/** Whether code uses the same word as a name, not far from here. */
export function isNameNearby(text: string, start: number, end: number) {
  const [word, near] = [text.slice(start, end), text.slice(Math.max(0, start - NEARBY_CHARS), end + NEARBY_CHARS)]
  const uses = /^[A-Za-z]\w{3,31}$/.test(word) ? [...near.matchAll(new RegExp(word, 'g'))].slice(0, 20) : []
  return uses.some(({ index }) => isNameInCode(near, index, index + word.length))
}
