// A value after a name that says what it is: in settings, code, flags, queries and markup.
import { isVariable, type Meaning, meaningOf, NAME_CUES } from '../names.ts'
import { anyOf, firstGroup, matchAt, type Rule, type Scene } from '../rule.ts'
import { ALGORITHM, around, CODE_WORD, isFilePath, isPasswordLike, isValue } from '../values.ts'
import { isCommon, isOrdinary } from '../words.ts'

/** What leads from a name to its value. Only after a `field` or a `sign` does one surely follow. */
const LINK = anyOf(
  'y',
  // The `value` that belongs to a `name`, and the content of an element.
  /(?<field>["']?:?[,\s{]{1,80}(?:["']?(?:type|sensitive|description)\b.{1,200}\s{1,80}){0,3}["']?(?:[Vv]alue|default)["']?[ \t]{0,20}[:=][ \t]?|<\/(?:key|name)>\s{0,80}<(?:string|value)>|(?:(?<=<[\w.:-]{1,60})|(?<=(?:name|key)="[\w.-]{1,60})")>(?:<!\[CDATA\[)?|: [|>][-+]?\s{1,80}|: &\w+ |(?<=\$\{[\w.]{1,60}):-?(?!\?))/,
  // A sign, with a type before it or as a fallback.
  /(?<sign>["'`*\])]{0,2}(?: \d)?[ \t]{0,40}(?:(?::[ \t]?)?(?:string|str|String\??|&str|\[\d{0,4}\])[ \t]?=(?!=)|[:?]=|=>|<-|(?:\|\||\?\?|or|===?|(?<=["']\) )\{)(?= ?["'])|[:=：＝](?![=:]))\*{0,2}[ \t]{0,40})/,
  // The next argument of a call, the rest of a sentence, or the next cell.
  /(?<=["'][#\w.-]{1,60})["'],\s{0,80}(?:default ?= ?)?(?=["'])|\((?=["'])/,
  / (?:back to|(?:I[Dd] |id |number )?(?:is|was|are)):? |[ \t]?就?[是为][:：]?[ \t]?|[`*]{0,2} ?\| ?|[ \t]{1,60}|(?<=[码令])|(?<=[A-Z]),/,
)
/** What may wrap a quoted value: brackets, a line's end, a string's type or letter. */
const WRAPPING =
  /(?:[(\\]?\s{0,80}(?:- )?(?:[brfuENL@]|(?:\[\]byte|(?:Secret)?Str(?:ing)?(?:::\w+)?|new String|Buffer\.from)\()?(?:""(?="[^"])|''(?='[^']))?)(?=["'`“「]|\[\[|\$\$|[%~][qs][{(])/y
const QUOTED =
  /"((?:[^"\\\n]|\\.){1,32768})"|'([^'\n]{1,32768})'|`([^`\n]{1,32768})`|[“「]([^”」\n]{1,200})[”」]|(?:\[\[|\$\$|[%~][qs][{(])([^\n"',[]{4,200}?)(?:\]\]|\$\$|[})])|(?<=[A-Z]=)"([^"]{1,32768})"(?=\r?$)/dmy
/** Ends at a space, at an escaped line end, at a closing tag, at a quote that closes the text around it, or at Chinese. */
const BARE =
  /[a-z]{4}(?: [a-z]{4}){3}(?=[.,]?\r?$)|(?:(?!\\[nrt"]|<\/|\]\]>|["'`]{1,4}(?:[\s,;.)\]}]|$))[^\s\u3000-\u9fff\uff00-\uffef]){1,512}/my
/** What goes on for so long is left to the rule for random values. */
const MAX_BARE_CHARS = 512
const EXPRESSION =
  /^[!&*@]{0,2}[a-z_$][\w$]*(?:(?:\??\.|->|::)[a-z_$][\w$]*)+[!?]?$|^[!&*]?[\w$.?:>-]*[([<]|^\*\w+$|^0x\w{1,8}U?L{0,2}$|^\w\w?&&.*,\w+:|^[{[(|>/]\W*$|^\{\w+\.|^\/\*/i
const READS_VALUE = /^\w+(?:\.\w+)*[([]["'\w]|^\{\w+\.|^self\./
/** In YAML these dots are a part of the value, unless it starts as code does. */
const DOTTED_WORDS = /^: (?!(?:this|self|config|settings|options|opts|args|req|process|env|var)\.)[a-z]+(?:\.[a-z]+)+$/
/** What software comes with, where a sentence says that it is the value. */
const STOCK = /^(?: is |[是为])(?:admin|root|postgres|mysql|redis|test)$/
const PATTERN_OR_ADDRESS = /\(\?[:=!P<]|\[(?:\^|a-[zf]|A-[ZF]|0-9)|^https?:/
/** Commands and settings files that put no sign between a name and its value. */
const SETTER = /(?:\b(?:ENV|ARG|setx|setenv|set(?: -\w+)?|login \S+)) $/
const AFTER_OPENER = /(?<=[,{(]\s{0,60})/y
const CAPTION =
  /^(?=.* )(?:.*\b(?:must|should|cannot|required?|optional|least|characters|match|empty|invalid|field|value|user|(?:the|an?|your|for|to|of|with|no) (?:\w+ )?(?:pass\w*|secret|key|token))\b|^(?=.*pass).*\b(?:is|if|or|not|for|to|of)\b|(?:enter|forgot|confirm|reset|invalid|incorrect|wrong|change|update|repeat|new|old|current|show|hide|please|passwords?)\b.*(?<=pass.*))|^password\W*$|^(?=.*密[码碼])[^a-z]*$|^[a-z]+(?::[\d,]+)?(?:\|[a-z_]+(?::[\d,]+)?)+$|^[~^]?\d+\.\d+\.\d|^\S+ [a-z].*[.:?]$/i
const NAMES_SECRET =
  /^(?=.*(?:[_.-]|[a-z][A-Z]))(?=.*(?:[Pp]ass|PASS|[Pp]wd|[Ss]ecret|SECRET|[Tt]oken|TOKEN|[Kk]ey|KEY|[Cc]red))[A-Za-z_.-]+$|^[\w.*]+\w(?:Private|Priv|Public)Key$/

/** Where a place does not say that it holds the value, the value must look the part. */
function fits({ kind, shape }: Meaning, value: string, isTold: boolean) {
  if (!isTold && ALGORITHM.test(value)) return false
  if (shape && kind === 'password') return shape.test(value)
  if (shape) return shape.test(value) && (isTold ? !(isCommon(value) && /[A-Z_.-]/.test(value)) : isPasswordLike(value))
  return isTold || isPasswordLike(value)
}

/** A value, its place, and whether that place says that it is the value. */
type Value = [value: string, at: number, isTold: boolean]

export function reportNamed(meaning: Meaning, [value, at, isTold]: Value, { report }: Scene) {
  if (isValue(value) && !isFilePath(value) && !PATTERN_OR_ADDRESS.test(value) && fits(meaning, value, isTold))
    report({ kind: meaning.kind, value, isSure: isTold && (!isOrdinary(value) || /^\d+$/.test(value)) }, at)
}

/** `before` is the text of the line before the name. */
function bareValue(name: string, link: RegExpExecArray, before: string): Value | undefined {
  const { input, index, groups: { field, sign = '' } = {} } = link
  const at = index + link[0].length
  const whole = matchAt(BARE, input, at)?.[0] ?? ''
  const rest = around(input, at, at + whole.length).after.replace(/\s+(?:#|\/\/).*|\s+$/, '')
  const word = whole.replace(/[&;,][\w .-]+=.*|(?<![&,;.:)\]}])[&,;.:)\]}]+$/, '')
  const startsLine = /^\s*(?:[-#*]+ ?|export )?\**$/.test(before)
  const isQuery = /[?&;] ?$/.test(before) || /^[&;]\w+=/.test(whole.slice(word.length))
  const isProperty = before === '' && /^(?!self|this)\w+\./.test(name)
  // A shell, a query and a file of properties have no other use for a word here.
  const isText = sign ? sign === '=' && (isVariable(name) || isQuery || isProperty) : SETTER.test(before)
  const isInCode = /^\s.* = /.test(before + sign) || matchAt(AFTER_OPENER, input, index - name.length)
  const isSetting = startsLine && sign !== '' && !rest && !/[,;]$/.test(whole) && !isInCode
  const isCode = (isText ? [READS_VALUE] : [EXPRESSION, CODE_WORD, NAMES_SECRET]).some((code) => code.test(word))
  const isChosen = isPasswordLike(word.replace(/^\w*char.*|[([]|^<|>$/gi, '')) || DOTTED_WORDS.test(sign + whole)
  if (whole.length >= MAX_BARE_CHARS || (isCode && !((isText || isSetting) && isChosen))) return undefined
  if (isText && startsLine && /^( [\p{L}\d]+[!?.]?){1,23}$/u.test(rest)) return [whole + rest, at, true]
  const isOption =
    (name.startsWith('-') || (sign === '=' && !/[({]/.test(before))) && /^\w.{5}/.test(word) && !isCommon(word)
  // On a line of its own, a last full stop or bracket belongs to the value.
  return [
    isSetting ? whole : word,
    at,
    Boolean(field) ||
      isText ||
      isSetting ||
      isOption ||
      STOCK.test(link[0] + word) ||
      /^.+\s\d{4,}$/.test(`${sign} ${word}`),
  ]
}

function quotedValue(
  name: string,
  { kind, shape }: Meaning,
  link: RegExpExecArray,
  quoted: RegExpExecArray,
): Value | undefined {
  const [value, at] = firstGroup(quoted)
  // A shell's variable holds no caption, and no name of another.
  if (link[0] === '=' && isVariable(name) && kind === 'password') return [value, at, true]
  const isName = NAMES_SECRET.test(value) && isCommon(value) && !/^[a-z]+(-[a-z]+)+$/.test(value)
  if (isName || CAPTION.test(value) || (value.includes(' ') && (shape || /^pass$/i.test(name)))) return undefined
  const isAssigned = Boolean(link.groups?.field ?? link.groups?.sign)
  const isPlain = kind === 'password' || isVariable(name) || /\d|^\S{8,}$/.test(value)
  // A list of names looks like a call, and a sentence quotes the name of a key more often than the key.
  const isGiven = link[0] !== ' ' || kind === 'password' || name.startsWith('-')
  return [value, at, isAssigned ? isPlain : isGiven && /^\w\S{5}/.test(value) && !isCommon(value) && !isVariable(value)]
}

export const NAMED: Rule = {
  name: 'named-value',
  cues: NAME_CUES,
  pattern:
    /(?<=((?:\b(?:[Aa]pi|API|[Aa]ccess|[Ss]ecret|[Ll]icense|[Uu]nseal|PIN|[Vv]erification|[Ss]ecurity|[Rr]ecovery|[Ss]eed|[Rr]oot) )?[\w.-]{0,60}))(?:[\w.-]{1,60}|[验授提].码|[密口秘令].)/y,
  read({ 0: end, 1: start = '', index, input }, scene) {
    const name = start + end
    const link = matchAt(LINK, input, index + end.length)
    const meaning = link && meaningOf(/^ I[Dd] /.test(link[0]) ? `${name}_id` : name)
    // "Pass" is a verb too, and a path of types names no value.
    const isVerb = name === 'PASS' ? link?.[0] !== '=' : /^pass$/i.test(name) && !link?.groups?.sign
    if (!meaning || isVerb || input.endsWith('::', index - start.length)) return
    const at = link.index + link[0].length
    const wrapping = matchAt(WRAPPING, input, at)?.[0]
    const quoted = wrapping !== undefined && matchAt(QUOTED, input, at + wrapping.length)
    const { before } = around(input, index - start.length, index)
    const found = quoted ? quotedValue(name, meaning, link, quoted) : bareValue(name, link, before)
    if (found) reportNamed(meaning, found, scene)
  },
  hits: [
    'DB_PASSWORD=«root»\nuser: root',
    'env:\n  - name: DB_PASSWORD\n    value: «swordfish»',
    'API_SECRET = (\n    "«plainlettersonly»"\n)',
    "login({ password: '«wrong»' }) // the wrong one",
    '数据库密码是«root»你连一下',
    "PGPASSWORD='«it is a long one»' psql",
    'ENV.fetch("SMTP_PASSWORD") { "«swordfish»" }',
  ],
  misses: [
    'password = request.form["password"]',
    "'password' => 'required|min:8'",
    '#define LOG_KEY "info"',
    'The password is incorrect.',
    '密钥是AES-256的，密码是bcrypt加密的',
  ],
}
