// What the name of a variable, a field or a column says about its value.
import type { SecretKind } from '../../api/share.ts'
import { looksRandom } from './found.ts'

/** Every telling name holds one of these. */
export const NAME_CUES =
  `key secret token pass pwd _pw pw: pw= auth cred salt _pat sig pin otp cvv cvc code sess sid csrf xsrf
  psk _ak _sk cookie mnemonic phrase 密码 口令 密钥 秘钥 令牌 验证码`.split(/\s+/)
export const HAS_NAME_CUE = new RegExp(NAME_CUES.join('|'), 'i')

const KINDS: [RegExp, SecretKind][] = [
  [
    /(pass(word|wd|_?phrase|code)|(^|_)(db|ssh|store|key|mail|smtp|ftp|root|admin|user|wifi)?(pass|pwd|pw|psk))(_(?!through|by|fail)|$)|密码|口令/,
    'password',
  ],
  [/secret(key)?s?(_|$)|密钥|秘钥|_salt$|^apikey|_apikey|(mnemonic|(seed|recovery)_phrase)$/, 'key'],
  [
    /(api|access|private|preshared|unseal|signing|encryption|master|license|client|app|account|auth|subscription|service|functions|openai|deepseek|anthropic|gemini|stripe)_?keys?(_|$)/,
    'key',
  ],
  [
    /token(_(?!start|end|raw|data|idx|line|column|close|open|pos|range|text|stream|list)|$)|(^|_)(auth|auth_header|creds|credentials?|api_tokens)$|_pat$|令牌/,
    'token',
  ],
]
/** These name something about a secret, and not the secret. */
const ABOUT =
  /_(file|path|dir|ur[il]|name|ids?|type|len(gth)?|size|count|limit|ttl|expir\w+|timeout|env|var|header|prefix|field|label|hint|error|message|policy|pattern|regex|endpoint|enabled|required|mode|usage|budget|index|kind|rate|through|meter|input|placeholder|at|days|age|rounds|attempts|lifetime|seconds|minutes|algorithm|version|strength|mismatch|(?<=^password_)encryption|encoder|method|strategy|scheme|format)$/
/** A search puts the file's name and a colon before each line that it finds. */
const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|vue|svelte|py|go|rs|java|kt|swift|rb|php|cs|cc|cpp|h|s?css|html|md)$/
/** A switch or a bound, such as `SHOW_PASSWORD` or `max_token`. */
const SETTING =
  /(^|_)(is|has|use|show|hide|allow|requires?|enable|disable|skip|no|empty|random|ask|needs?|remember|save|min|max|num|per|eos|bos|pad)_/
/** Nothing but a secret goes by such a name, however short its value. */
const CLEAR =
  /(pass(word|wd|phrase|code)|pwd|(db|smtp|mail|redis|mysql|admin|user|root|ftp|wifi)_?(pass|pw)|secret|(api|secret|access|license)_?key|(^|(api|access|auth|refresh|bearer|bot|session|admin|secret)_?)token|密码|口令|密钥)$/

const PIN =
  /(^|_)(pin(_?(code|number))?|[th]?otp(_code)?|(verification|security|access|recovery|backup|mfa|2fa|auth|sms|unlock|door)_code)$|验证码$/
const SESSION =
  /(^|_)(\w{0,3}sess(ion)?_?(id|key)|sid|session|[cx]srf|csrf\w*token|cookies?|(authorization|auth|recovery|backup)_code)$/
/** DSH's own ids say `session`, and so do most that are made up for a test. */
const isSessionId = (value: string) =>
  /^(?!.*session|S-1-|\d{4}-\d\d-|[a-z_]\w*(\.[a-z_]+\d?)+$|[a-z]+[-_]?\d{1,2}$|([a-z]+-)+\d+$)\w[\w%+/.:-]{3,}=*$/i.test(
    value,
  ) && looksRandom(value)

const isLongAndRandom = (value: string) =>
  /^(?=.*\d)(?=.*[a-z])[\w+/=.-]{12,}$/i.test(value) && !/^[a-z]\w*\.\w*[a-z]{4}/.test(value)

/** Names that also have harmless uses, and the values that make them a secret's. */
const SHAPES: [name: RegExp, SecretKind, fits: (value: string) => boolean][] = [
  [PIN, 'password', (value) => /^\d{4,12}(\.0)?$/.test(value)],
  [/(^|_)cv[vc]2?$/, 'password', (value) => /^\d{3,4}$/.test(value)],
  [SESSION, 'token', isSessionId],
  [/_(ak|sk)$/, 'key', isLongAndRandom],
]
const NAMES_KEPT = 2000

export interface Meaning {
  /** What it holds, whatever the value looks like. */
  kind?: SecretKind
  isClear: boolean
  /** What it holds, if only a value of the right shape is a secret. */
  kindOfShape?: (value: string) => SecretKind | undefined
}

export const isVariable = (name: string) => /^[A-Z_][A-Z\d_]*$/.test(name)

const isKeyVariable = (name: string) =>
  isVariable(name) && /(?<!PUBLIC|PRIMARY|SORT|CACHE|STORAGE)_KEY(_\d+)?$/.test(name)

function interpret(name: string): Meaning {
  if (SOURCE_FILE.test(name)) return { isClear: false }
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[. -]+/g, '_')
    .toLowerCase()
    .replace(/(?<=password|token|secret|key|pin)_?\d$/, '')
  const isAbout =
    (ABOUT.test(words) || /^err(or)?_(invalid|bad|missing|wrong)_/.test(words)) &&
    !/(^|_)(auth_header|secret_id)$/.test(words)
  const kind = isAbout
    ? undefined
    : (KINDS.find(([pattern]) => pattern.test(words))?.[1] ?? (isKeyVariable(name) ? 'key' : undefined))
  const shapes = words.startsWith('dsh_')
    ? []
    : SHAPES.filter(([pattern]) => pattern.test(words) && (pattern === SESSION || !isAbout))
  return {
    kind,
    isClear: kind !== undefined && !SETTING.test(words) && (CLEAR.test(words) || /^[A-Z\d_]+_TOKEN$/.test(name)),
    kindOfShape: shapes.length ? (value) => shapes.find(([, , fits]) => fits(value))?.[1] : undefined,
  }
}

const meanings = new Map<string, Meaning>()

export function meaningOf(name: string) {
  let meaning = meanings.get(name)
  if (meaning) return meaning
  if (meanings.size > NAMES_KEPT) meanings.clear()
  // A slice of a text would keep all of that text in memory. Joining makes a new string.
  meanings.set(name.split('').join(''), (meaning = interpret(name)))
  return meaning
}

export const kindOfName = (name: string) => meaningOf(name).kind
