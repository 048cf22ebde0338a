// Tells a secret from what else may stand in its place: a placeholder, a variable, a type, a path, a caption.
import { FOREIGN_PASSWORD } from './names.ts'
import { isCommon, isSaid, isTechnical, isWord, piecesOf, randomnessOf } from './words.ts'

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
  /\.[a-z]{1,6}\d?$|\d\.\d|^\d+[a-z]{1,5}$|\d-\d\d-\d|^(?:0[xbo]|#)[\da-fA-F_]+$|^[a-z]+2[a-z]+$|^(?![a-f]+\d+$)[\da-f]{7,}$|#L\d|%[-\d.]*[sdxvf]|%[\dA-F]{2}|^[$@%&*#.-]|&&|\?\.|^![A-Za-z]+\d*[A-Z]?[a-z]*$|![rsa]$|\.[a-z]{2,4}#|\$\d$|&#|^U\+|^(?:gh|pr|bug|issue|rt|bpo)\W?\d+$|[Ii]ssue|\.(?:COM|ORG)$|&(?:amp|[gl]t|apos|quot)$|\$$(?<=\W.)|^[A-Z]{2,4}#|^[A-Z]+[-_]?\d+$|^(?:root|admin|ubuntu|git|user)@[a-z]|^[a-z-]+@\d\d?$|\w{8}\$[A-Za-z]+$|^return!|\.#/
const SIGN = /[!@#$%^&*]/

/** A variable that holds a part of a login is named for it. */
const NAMES_LOGIN = /^(?:pass(?:w|phr|code|$)|pwd?$|secret|token|keys?$|auth|cred|user|login|(?:en|de|b)?crypt)/i

const namesLogin = (name: string) =>
  !/^(?:my|super|top|very)/i.test(name) && piecesOf(name).some((piece) => NAMES_LOGIN.test(piece))

/** What a form that demands a capital and a digit gets: `Pineapple7`. A name such as `newPassword2` is code. */
export const isWordsAndDigit = (word: string) =>
  /^(?=.{9})[A-Za-z][a-z]{2,}(?:[A-Z][a-z]{2,}){0,2}\d$/.test(word) && /[A-Z]/.test(word) && !namesLogin(word)

/** Sentences about keys and passwords name these. */
export const ALGORITHM =
  /^(?:[bs]crypt|argon2\w{0,2}|pbkdf2|md5|base64(?:url)?|sm[234]|ed25519|(?:(?:scram-)?sha|aes|rsa|[ehr]s)-?(?:1|128|192|256|384|512|1024|2048|4096)?(?:-[a-z]{3})?)$/i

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
    isWordsAndDigit(own) ||
    (own.length >= 8 && randomnessOf(own) > 8)
  )
}

/** A name in code, a sentence, or a word with the ending of a technical term. */
const NAME_OR_PROSE =
  /^[a-z]+(?:[_.][a-z]+)+$|^[A-Z\d_. -]+$|^[A-Z][a-z]{1,9}$|^[A-Z][a-z]+\.? +[a-z]|^_|\d-\d|\*\*|[.?]$|^(?:get|set|on|is|has|use|to|handle|create|validate|encode|decode|parse)[A-Z]|^(?:[a-z]{1,7}(?:.ed|ing|.ly|ity|ive|ous|[nti]al|i[sz]e|ate)|[a-z]+(?:[st]ions?|lity|[ai]ble|ments?|[ae]nce|[ai]tors?))(?: |$)|(?:^| )(?:the|an?|of|to|for|is|are|was|if|or|and|not|must|your|with|be|from|has|its?|but|in|that|this|always)(?: |$)/

/** A rare word, or words run together. Names and sentences have such too, so its place must tell. */
export function mayBeChosen(value: string) {
  if (!/^[\w\u00c0-\u04ff][\w\u00c0-\u04ff !@#$%^&*?~+.-]{5,63}$/.test(value) || isWord(value)) return false
  if (NAME_OR_PROSE.test(value) || OTHER_THING.test(value) || ALGORITHM.test(value) || namesLogin(value)) return false
  const own = value.replace(STANDARD, '')
  return (
    !isCommon(own) ||
    (own.length >= 10 && (!isTechnical(own) || /^[A-Z].*-.*-/.test(own)) && !/^[a-z]+(?: |-[a-z]+$)/.test(own))
  )
}

/** What software comes with. */
const STOCK = /^(?:admin|root|postgres|mysql|redis|oracle|ubuntu|test|demo)[\d!]*$/i
/** A file, a constant, a version or a method. */
const OTHER_NAME =
  /\.(?:\w\w?|[jt]sx|txt|env|ini|cfg|log|pem|xml|sql|csv|php|com|org|net|dev|json|ya?ml|toml|conf|html)$|^[^a-z]+$(?<!^[A-Z]{6,})|^\W|^_|[A-Z]_[A-Z]|[a-z]-\d\d?$|^(?:[gs]et|on|is|use)[A-Z]/

/** For a place that says it holds a password: any word, but one that a sentence or code would have there anyway. */
export function mayBePassword(value: string): boolean {
  if (STOCK.test(value)) return true
  if (CODE_WORD.test(value) || ALGORITHM.test(value) || OTHER_NAME.test(value) || /[^\w!@#$%&*. +-]/.test(value))
    return false
  if (value.includes(' ')) return value.split(' ').every((word) => /^[a-z]{3,}$/.test(word) && mayBePassword(word))
  // The last word says what a compound is: `case-sensitive`, but `correct-horse`.
  const last = piecesOf(value.replace(/\d+$/, '')).at(-1) ?? ''
  const isInCode = /_|^[a-z]+[A-Z]/.test(value) && isTechnical(value)
  const isTerm = [last, last.replace(/s$/, ''), value.toLowerCase().replace(/\W/g, '')].some(isTechnical)
  return !(isSaid(last) || isTerm || isInCode || namesLogin(value))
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
  /(?:(?<!^\s*\w+_password x);|[{(]|[\])}],|\.\w+,)\s*$|[\w\]][({]|:=|\s=\s(?!x \(\w+\)$).*[,)]|^(?!.* the )\s*(?:import|from|def|class|func|return|const|let|var|type|case|package|#\s*(?:define|include|if\w*))\b/

/** Whether a word stands on a line of code, outside its strings and comments. */
export function isNameInCode(text: string, start: number, end: number) {
  const { before, after } = around(text, start, end)
  const isInString = /["'`]|\/\/|# /.test(before.replace(STRING, '')) || /^["'`]/.test(after)
  return (
    !isInString &&
    (CODE_LINE.test(`${before}x${after}`.replace(STRING, '""').replace(/\(String\)/g, '')) || /^\s*=[^=]/.test(after))
  )
}
