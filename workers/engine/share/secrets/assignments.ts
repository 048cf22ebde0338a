// Secrets that only their name gives away: in .env files, headers, JSON, YAML, flags, queries and prose.
import { type Assignment, reportBare, SETTER } from './bare-values.ts'
import { looksRandom, type Report } from './found.ts'
import { isVariable, meaningOf, NAME_CUES } from './names.ts'
import { matchAt, type Rule } from './rules.ts'
import { isLiteralSecret, isValue, isWorkingFolder, kindOfPair, REGULAR_EXPRESSION } from './values.ts'

const NAME_END = /[\w.-]{1,60}|验证码|[密口秘令]./y
/** Most names in a text are words of a sentence, with a plain word after them. Few of those need a closer look. */
const MERE_WORD =
  /[a-z_]{3,20} (?!(?:is|was|id|for|of|number|value|changed|set|reset|string)\b)[a-z]{1,20}[ .,\n](?<!(?:-\S{0,60}|(?:login|set(?:x|env)?|ENV) \S{0,80} ?\S{1,60}) [a-z]+[ .,\n]|^ *password \w+\n)/my
const NAME_START = /(?<=([\w.-]{0,60}))/y
const SEPARATORS = [
  // A sign, with a type before it or as a fallback. A quoted value may stand on the next line.
  /["'`*\]]{0,2}[ \t]{0,40}(?:(?::[ \t]?)?(?:string|str|String\??|&str|\[\d{0,4}\])[ \t]?=(?!=)|[:?]=|=>|(?<=\$\{\w{1,60}):-|(?:\|\||\?\?)(?= ?["'])|[:=：＝](?![=:]))\*{0,2}[ \t]{0,40}(?:\r?\n[ \t]{1,40}(?=["'][^\s"']+["'](?!:)))?/,
  // A call's second argument.
  /(?<=\( ?["'][\w.-]{1,60})(?<=[A-Z]{3}|-[Kk]ey|-[Tt]oken)["'], {0,9}(?:default ?= ?)?(?=["'][^"'\n]+["'](?: ?\)|, ?["'](?:User|Machine|Process)["']))/,
  // The `value` that follows a `name`.
  /["']?[,\s]{1,40}["']?value["']?(?::[ \t]?|=)/,
  // XML and property lists.
  /(?:<\/key>\s{0,40}<string|(?<=name="[\w.-]{1,60})")?>(?:<!\[CDATA\[)?/,
  // Sentences.
  / \d: | (?:was |is )?(?:changed|set|reset) to:? | is generated for \S{1,60}: |[ \t]?[是为][ \t]?/,
  / (?:[Ii][Dd]|number)(?: is:?|:) | (?:for|of) (?:[^\s:]{1,60} ){0,3}?[^\s:]{1,60}(?: is:?|:) |[ \t](?:is:? )?/,
]
const SEPARATOR = new RegExp(SEPARATORS.map(({ source }) => source).join('|'), 'y')
/** YAML's block text or list, whose value stands on the next line. */
const BLOCK_START = /: [|>][-+]?\r?\n[ \t]{1,40}(?!-----)(?=\S)|:\r?\n[ \t]{0,40}- (?=[\w-]*\d[\w-]{8,}\r?$)/my
/** Python may put a letter first, or use three quotes. A string may be wrapped in its type. */
const OPENING =
  /(?:[brfu]|@|(?:(?:Secret)?String::(?:from|new)|Secret(?:Str|::new)|new String)\()?(?:""(?="[^"])|''(?='[^']))?(?=["'])|/y
/** Only a variable's value goes on in the next line. */
const LINES = /"([^"]{1,4096})"(?=\r?$)/my
const QUOTED = /"((?:[^"\\\n]|\\.){1,4096})"|'([^'\n]{1,4096})'|`([^`\n]{1,4096})`|“([^”\n]{1,4096})”/y
/** A dependency such as `next-auth` is followed by its version. */
const VERSION = /["']?\d{1,2}\.\d{1,3}\.\d{1,3}(?:-[a-z]+\.?\d*)?(?![^\s"',])/y
/** Only a token or a key file in Base64 is longer than a bare value may be. */
const LONG_VALUE = /["']?([\w+/=.-]{256,})/y

function reportQuoted({ name, separator, lead }: Assignment, value: string, at: number, report: Report) {
  if (separator === ' ' && !name.startsWith('-') && !SETTER.test(lead) && !looksRandom(value)) return
  if (isWorkingFolder(name, value)) return
  const { kind: named, isClear } = meaningOf(name)
  // A constant in code, such as `THEME_KEY = "theme"`, mostly holds the name of something.
  const isName =
    !isClear &&
    separator === ' = ' &&
    /^[a-z]{0,12}([_:. -][a-z]{0,12}){0,8}$/i.test(value) &&
    !looksRandom(value) &&
    /_KEY$|^OPTION_/.test(name)
  if (named === 'token' && separator === ' = ' && REGULAR_EXPRESSION.test(value)) return
  const isSecret =
    named && !isName && (isVariable(name) ? value.length > 2 && isValue(value) : isLiteralSecret(named, value))
  const kind = isSecret ? named : kindOfPair(name, value, true)
  if (kind) report({ kind, value }, at)
}

/** `API key` and `PIN code` are names too, and so is a query's bare `key`. */
function wholeName(name: string, lead: string) {
  if (/^(key|sig|(x-amz-)?signature)$/i.test(name) && /[?&]$/.test(lead)) return 'api_key'
  const before =
    /^(key|code|phrase)$/i.test(name) &&
    /\b(?:api|access|secret|license|unseal|pin|verification|security|recovery|seed|otp|2fa|sms) $/i.exec(lead)
  return before ? before[0] + name : name
}

function find(text: string, places: number[], report: Report) {
  let done = 0
  for (const index of places) {
    if (index < done || matchAt(MERE_WORD, text, index)) continue
    const end = matchAt(NAME_END, text, index)?.[0] ?? ''
    done = index + end.length
    const separator = (matchAt(BLOCK_START, text, done) ?? matchAt(SEPARATOR, text, done))?.[0]
    if (!separator) continue
    const start = matchAt(NAME_START, text, index)?.[1] ?? ''
    const lead = text.slice(Math.max(0, index - 100), index - start.length)
    const name = wholeName(start + end, lead)
    const { kind, kindOfShape } = meaningOf(name)
    if (!(kind ?? kindOfShape) || (separator === '>' && !lead.endsWith('<'))) continue
    if (/^[a-z]+(-[a-z]+)+$/.test(name) && matchAt(VERSION, text, done + separator.length)) continue

    const assignment = { name, separator, lead }
    const at = done + separator.length + (matchAt(OPENING, text, done + separator.length)?.[0].length ?? 0)
    const mayHaveLines = separator === '=' && isVariable(name) && kind
    const quoted = (matchAt(QUOTED, text, at) ?? (mayHaveLines ? matchAt(LINES, text, at) : undefined))
      ?.slice(1)
      .find(Boolean)
    const long = quoted ? undefined : matchAt(LONG_VALUE, text, at)?.[1]
    if (long) done = at + long.length
    const value = quoted ?? long
    const isTemplate = text[at] === '`' && value?.includes('${')
    if (value === undefined) reportBare(assignment, text, at, report)
    else if (!isTemplate) reportQuoted(assignment, value, at + 1, report)
  }
}

export const ASSIGNMENTS: Rule = { cues: NAME_CUES, find }
