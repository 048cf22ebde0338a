// Secrets that only their name gives away: in .env files, headers, JSON, YAML, flags, queries and prose.
import type { SecretKind } from '../../api/share.ts'
import { looksRandom, type Report } from './found.ts'

const NAME_END = /(?:key|secret|token|pass|pwd|_pw|auth|cred|salt|_pat|sig)[\w.-]{0,40}|密码|口令|密钥|秘钥|令牌/gi
const NAME_START = /(?<=([\w.-]{0,60}))/y
/** Also a type before the value, a fallback, a call's second argument, and the `value` that follows a `name`. */
const SEPARATOR =
  /["'`*\]]{0,2}[ \t]{0,40}(?::[ \t]?(?:string|str|String|&str)[ \t]?=(?!=)|[:?]=|=>|(?:\|\||\?\?)(?= ?["'])|[:=：＝](?![=:]))\*{0,2}[ \t]{0,40}(?:\r?\n[ \t]{1,40}(?=["'][^\s"']+["'](?!:)))?|(?<=\(["'][\w.-]{1,60})(?<=[A-Z]{3}|-[Kk]ey|-[Tt]oken)["'], ?(?=["'][^"'\n]+["']\))|["']?[,\s]{1,40}["']?value["']?(?::[ \t]?|=)|>|[ \t]?[是为][ \t]?| (?:for|of) (?:[^\s:]{1,60} ){0,3}?[^\s:]{1,60}(?: is:?|:) |[ \t](?:is:? )?/y
const PROSE_SEPARATOR = /^[ \t](is:? )?$|^ (for|of) /
/** YAML's block text or list, whose value stands on the next line. */
const BLOCK_START = /: [|>][-+]?\r?\n[ \t]{1,40}(?!-----)(?=\S)|:\r?\n[ \t]{0,40}- (?=[\w-]*\d[\w-]{8,}\r?$)/my
/** Commands that set a variable with no sign between name and value. */
const SETTER = /(?:\bENV|\bsetx|\bsetenv|\bset -\w+|\blogin \S+) $/
const READS_VARIABLE = /^(?:process\.env|import\.meta\.env|os\.(?:getenv|environ))\b/
const VERSION_RANGE = /^[~^]\d+\.\d+\.\d/
const FORM_LABEL =
  /^(?:(?:Enter|Forgot|Confirm|Reset|Invalid|Incorrect)(?: your)? password[.?]?|Password (?:is required|must [a-z\d ]+)\.?)$/
/** `$DB_PASS` and `$db_pass` name a variable. `$uperSecret9` and `$ecret1` are passwords that start with the sign. */
const DOLLAR_PASSWORD = /^\$(?=\w*[a-z])(?=\w*\d)(?:(?=\w*[A-Z])\w+|(?!\w*(?:pass|pw|secret|token|key))[a-z\d]{6,})$/
/** What a lexer or a highlighter calls a token. */
const TOKEN_CLASS =
  /^(identifier|operator|punctuation|delimiter|whitespace|variable|constant|function|keyword|comment|string|number)(\.[a-z.]+)?$/
/** A name in code whose digits belong to a standard, such as `oauth2Client`. */
const NAME_WITH_DIGITS = /^(oauth[12]|auth0|sha\d{1,3}|md5|base\d\d|utf\d\d?|s3|v\d)([A-Z][a-z]{2,})+$/
const QUOTED = /"((?:[^"\\\n]|\\.){1,4096})"|'([^'\n]{1,4096})'|`([^`\n]{1,4096})`|“([^”\n]{1,4096})”/y
/** Ends at a space, at an escaped line end, at a closing tag, or at a quote that closes the text around it. */
const BARE = /["']?((?:(?!\\[nrt"]|<\/|["'`]{1,4}(?:[\s,;.)\]}]|$))[^\s，。；、）]){1,256})/y
/** Only a token or a key file in Base64 is longer than a bare value may be. */
const LONG_VALUE = /["']?([\w+/=.-]{256,})/y
const REST_OF_LINE = /[^\r\n]{0,200}/y
/** What tools put before a line: its number, a diff's sign, a list's dash. */
const LINE_START = /(?:^|\n)[ \t]*(?:\d+[:|\t][ \t]*)?(?:[-+#][ \t]*)?(?:export )?$/

const KINDS: [RegExp, SecretKind][] = [
  [/(pass(word|wd|phrase|code)|(^|_)(db)?(pass|pwd|pw))(_|$)|密码|口令/, 'password'],
  [/secret(key)?s?(_|$)|密钥|秘钥|_salt$|^apikey|_apikey/, 'key'],
  [
    /(api|access|private|signing|encryption|master|license|client|app|account|auth|subscription|service|functions|openai|deepseek|anthropic|gemini|stripe)_?keys?(_|$)/,
    'key',
  ],
  [/token(_|$)|(^|_)(auth|auth_header|creds|credentials?|api_tokens)$|_pat$|令牌/, 'token'],
]
/** These name something about a secret, and not the secret. */
const ABOUT =
  /_(file|path|dir|ur[il]|name|ids?|type|len(gth)?|size|count|limit|ttl|expir\w+|timeout|env|var|header|prefix|field|label|hint|error|message|policy|pattern|regex|endpoint|enabled|required|mode|usage|budget|index|kind|rate|through|meter|input|placeholder)$/
const NO_VALUE =
  /^(\$\{.*|\$\(.*|\$[A-Z_][A-Z_\d]*|\$[a-z_]+|%\w+%|\{\{.*|\{\w*\}|<.*>|<[a-z]+|[x*.•…_-]+|(sk-)?(your|xxx)[a-z_ -]*|true|false|null|none|nil|undefined|yes|off|required|optional|include|omit|same-origin|bearer|basic|token|authentication)$/i
const CODE_WORD =
  /^(str(ing)?|int|number|bool(ean)?|bytes|text|any|unknown|object|await|new|function|async|lambda|typeof|value|input|data|self|this|args?|config|result|default|the|not|pass(word|wd)?|pwd|secret|token|key)$/i
/** A variable that holds a secret, such as `dbPassword` or `API_KEY`. */
const SECRET_VARIABLE =
  /^(?=.*(_|[a-z][A-Z]))(?=.*([Pp]ass|PASS|[Pp]wd|[Ss]ecret|SECRET|[Tt]oken|TOKEN|[Kk]ey|KEY))\w+$/
const EXPRESSION = /^[!&*]?[a-z_$][\w$]*(\??\.[a-z_$][a-z_$]*\d{0,2})+!?$|^[\w$.?]*[([<]([^\d]*$|["'])|^[{[(|>]/i

const CALL = /^[^\d!@#%^&*+(]+\d{0,3}\((?:.*\)|[\w.]*,)[,;)]*$/

/** A member of an object or an argument list follows one of these. A line of YAML does not. */
const CONTINUES_CODE = /[,{(][ \t\r]*\n[^\n]*$/
/** Code even on a line of its own: a well-known object, a call, a type, or the start of a longer value. */
const SURELY_CODE =
  /^[!&*]?(this|self|req|request|ctx|props|args|opts|options|config|settings|env|var|local|data|form|body|values|user)\??\.|\([a-z_.]*\)|[([]["']|^[\w.]+[[<][a-z.[\]<>]*[\]>]$|^n?(var)?(char|binary|string)\d?\(|[,;([{]$|^\W*\d?$/i

const snakeCase = (name: string) =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[.-]+/g, '_')
    .toLowerCase()

const isVariable = (name: string) => /^[A-Z_][A-Z\d_]*$/.test(name)

/** What a field of this name holds, if it is a secret. */
export function kindOfName(name: string): SecretKind | undefined {
  const words = snakeCase(name).replace(/(?<=password|token|secret|key)\d$/, '')
  if (ABOUT.test(words) && !/(^|_)(auth_header|secret_id)$/.test(words)) return undefined
  const kind = KINDS.find(([pattern]) => pattern.test(words))?.[1]
  return (
    kind ?? (isVariable(name) && /(?<!public|primary|sort|cache|storage)_key(_\d+)?$/.test(words) ? 'key' : undefined)
  )
}

/** A key in Base64 can begin with a slash too. */
const isFilePath = (value: string) =>
  /^(\.{0,2}|~)\/[\w.-]+\//.test(value) && !(/[A-Z]/.test(value) && /\d/.test(value))

const isUnusual = (word: string) => looksRandom(word) || /\w[!@#$%^&*+]/.test(word)

const looksLikeCode = (word: string, whole = word) =>
  EXPRESSION.test(word) || /^[a-z_]+\[\d\]$/.test(whole) || CALL.test(whole)

export const isValue = (value: string) =>
  value.length > 2 &&
  (!NO_VALUE.test(value) || DOLLAR_PASSWORD.test(value)) &&
  !READS_VARIABLE.test(value) &&
  !value.includes('[masked-')

/** A quoted value, or one that is a field of its own. Any text can be a password, but a token is long and unbroken. */
export const isLiteralSecret = (kind: SecretKind, value: string) =>
  isValue(value) &&
  !isFilePath(value) &&
  !VERSION_RANGE.test(value) &&
  !FORM_LABEL.test(value) &&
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

function matchAt(pattern: RegExp, text: string, at: number) {
  pattern.lastIndex = at
  return pattern.exec(text) ?? undefined
}

interface Assignment {
  name: string
  kind: SecretKind
  separator: string
  /** The text before the name. */
  lead: string
}

function reportBare({ name, kind, separator, lead }: Assignment, text: string, at: number, report: Report): void {
  const [matched = '', whole = ''] = matchAt(BARE, text, at) ?? []
  const inQuery = /[?&]$/.test(lead)
  const word = (inQuery ? whole.replace(/[&#].*/, '') : whole).replace(/(?<![,;.:)\]}])[,;.:)\]}]+$/, '')
  // The shell's PWD is a folder, and a test runner's PASS is a verdict.
  if (!isValue(word) || (name === 'PWD' && word.includes('/')) || (name === 'PASS' && separator !== '=')) return
  const rest = (matchAt(REST_OF_LINE, text, at + matched.length)?.[0] ?? '').replace(/\s#.*/, '').trimEnd()
  const startsLine = LINE_START.test(lead)
  // It may end here, as in a connection string, or hold these signs.
  const parts = [word.replace(/[;&,].*/, '')].filter((part) => part !== word && part.length >= 6)

  const isSet = SETTER.test(lead) && separator === ' ' && (isVariable(name) || name === 'password')
  const isSpacedPassword =
    kind === 'password' && isVariable(name) && separator === ': ' && startsLine && /^( [a-z]+){2,8}$/.test(rest)
  if (isSpacedPassword) return report({ kind, value: whole + rest })
  if ((isVariable(name) && separator === '=') || isSet || inQuery) {
    if (kind !== 'password' && word.length < 6) return
    const isPhrase = kind === 'password' && startsLine && /^( [\p{L}\d]+[!?.]?){1,8}$/u.test(rest)
    return report(
      isPhrase ? { kind, value: whole + rest, parts: looksRandom(word) ? [word] : [] } : { kind, value: word, parts },
    )
  }
  const isMinifiedCode = word.length > 40 && /[({]/.test(word)
  if (isMinifiedCode || isFilePath(word) || (kind === 'token' && NAME_WITH_DIGITS.test(word))) return
  if (looksLikeCode(word, whole)) {
    const isConfigLine = startsLine && !rest && /^(:[ \t]+|=)$/.test(separator) && !CONTINUES_CODE.test(lead)
    const isCode = kind === 'token' || SURELY_CODE.test(whole) || /^(this|self)\./.test(name)
    if (isConfigLine && !isCode && isLiteralSecret(kind, whole)) report({ kind, value: whole })
    return
  }
  const isProse = PROSE_SEPARATOR.test(separator) && !name.startsWith('--')
  const isTight = separator === '=' && (word === whole || lead.endsWith(';'))
  const isSetting =
    isTight ||
    separator.includes('\n') ||
    separator === '>' ||
    name.startsWith('--') ||
    (startsLine && !rest && word === whole)
  const isLongEnough = word.length >= (kind === 'password' ? (isProse ? 6 : 4) : isProse ? 16 : 8)
  const isPlainSecret =
    !isProse &&
    isSetting &&
    !CODE_WORD.test(word) &&
    !SECRET_VARIABLE.test(word) &&
    (kind !== 'token' || isVariable(name) || word.includes('-'))
  if (isLongEnough && /^[ -~]/.test(word) && (isUnusual(word) || isPlainSecret)) report({ kind, value: word, parts })
}

export function findAssignments(text: string, report: Report) {
  let longValueEnd = 0
  for (const { 0: end, index } of text.matchAll(NAME_END)) {
    if (index < longValueEnd) continue
    const afterName = index + end.length
    const separator = (matchAt(BLOCK_START, text, afterName) ?? matchAt(SEPARATOR, text, afterName))?.[0]
    if (!separator) continue
    const start = matchAt(NAME_START, text, index)?.[1] ?? ''
    const [name, lead] = [start + end, text.slice(Math.max(0, index - 100), index - start.length)]
    const isSigned = /^(key|sig|(x-amz-)?signature)$/i.test(name) && /[?&]$/.test(lead)
    const isSpelledOut = /^key$/i.test(name) && /\b(api|access|secret) $/i.test(lead)
    const kind = isSigned || isSpelledOut ? 'key' : kindOfName(name)
    if (!kind || (separator === '>' && !lead.endsWith('<'))) continue

    const at = afterName + separator.length
    const long = matchAt(QUOTED, text, at) ? undefined : matchAt(LONG_VALUE, text, at)?.[1]
    if (long) longValueEnd = at + long.length
    const quoted = long ?? matchAt(QUOTED, text, at)?.slice(1).find(Boolean)
    if (quoted === undefined) reportBare({ name, kind, separator, lead }, text, at, report)
    else if (separator === ' ' && !name.startsWith('--') && !SETTER.test(lead) && !looksRandom(quoted)) continue
    else if (isVariable(name) ? isValue(quoted) : isLiteralSecret(kind, quoted)) report({ kind, value: quoted })
  }
}
