// A value after a name that says what it is: in settings, code, flags, queries, markup and sentences.
import { isVariable, type Meaning, meaningOf, NAME_CUES } from '../names.ts'
import { anyOf, firstGroup, matchAt, type Rule, type Scene } from '../rule.ts'
import { ALGORITHM, around, CODE_WORD, isFilePath, isNameInCode, isPasswordLike, isValue } from '../values.ts'
import { isCommon, isOrdinary } from '../words.ts'

/** What leads from a name to its value. The group's name says how surely a value follows. */
const LINK = anyOf(
  'y',
  // The `value` that belongs to a `name`, and the content of an element.
  /(?<field>["']?:?[,\s{]{1,80}(?:["']?(?:type|sensitive|description)\b.{1,200}\s{1,80}){0,3}["']?(?:[Vv]alue|default)["']?[ \t]{0,20}[:=][ \t]?|<\/(?:key|name)>\s{0,80}<(?:string|value)>|(?:(?<=<[\w.:-]{1,60})|(?<=(?:name|key)="[\w.-]{1,60})")>(?:<!\[CDATA\[)?|: [|>][-+]?\s{1,80}|: &\w+ |(?<=\$\{[\w.]{1,60}):-?(?!\?))/,
  // A sign, with a type before it or as a fallback.
  /(?<sign>["'`*\])]{0,2}(?: \d)?[ \t]{0,40}(?:(?::[ \t]?)?(?:string|str|String\??|&str|\[\d{0,4}\])[ \t]?=(?!=)|[:?]=|=>|<-|(?:\|\||\?\?|or|===?|(?<=["']\) )\{)(?= ?["'])|[:=：＝](?![=:]))\*{0,2}[ \t]{0,40})/,
  // The next argument of a call.
  /(?<argument>(?<=["'][#\w.-]{1,60})["'],\s{0,80}(?:default ?= ?)?(?=["'])|(?:["']\)\.(?:fill|type|send_?[Kk]eys))?\((?=["']))/,
  /(?<sentence> (?:is generated )?for \S{1,60}: | (?:(?:was |is )?(?:changed|set|reset|back) to|(?:I[Dd] |id |number |(?:for|of|on) (?:[^\s:]{1,60} ){1,4}?)?(?:is|was|are|should be)(?: now)?):? |[ \t]?(?:改[成为]|设置?[成为]|就?[是为])[:：]?[ \t]?|[`*]{0,2} ?\| ?)/,
  /(?<space>[ \t]{1,60}|(?<=[码令])|(?<=[A-Z]),)/,
)
/** What may wrap a quoted value: brackets, a line's end, a string's type or letter. */
const WRAPPING =
  /(?:[(\\]?\s{0,80}(?:- )?(?:[brfuENL@]|(?:\[\]byte|(?:Secret)?Str(?:ing)?(?:::\w+)?|new String|Buffer\.from)\()?(?:""(?="[^"])|''(?='[^']))?)(?=["'`“「]|\[\[|\$\$|[%~][qs][{(])/y
const QUOTED =
  /"((?:[^"\\\n]|\\.){1,32768})"|'([^'\n]{1,32768})'|`([^`\n]{1,32768})`|[“「]([^”」\n]{1,200})[”」]|(?:\[\[|\$\$|[%~][qs][{(])([^\n"',[]{4,200}?)(?:\]\]|\$\$|[})])|(?<=[A-Z]=)"([^"]{1,32768})"(?=\r?$)/dmy
/** Ends at a space, at an escaped line end, at a closing tag, at a quote that closes the text around it, or at Chinese. */
const BARE =
  /[a-z]{4}(?: [a-z]{4}){3}(?=[.,]?\r?$)|(?:(?!\\[nrt"]|<\/|\]\]>|["'`]{1,4}(?:[\s,;.)\]}]|$))[^\s\u3000-\u9fff\uff00-\uffef]){1,512}/my
const MAX_BARE_CHARS = 512
const EXPRESSION =
  /^[!&*@]{0,2}[a-z_$][\w$]*(?:(?:\??\.|->|::)[a-z_$][\w$]*)+[!?]?$|^[!&*]?[\w$.?:>-]*[([<]|^\*\w+$|^0x\w{1,8}U?L{0,2}$|^\w\w?&&.*,\w+:|^[{[(|>/]\W*$|^\{\w+\.|^\/\*/i
const READS_VALUE = /^\w+(?:\.\w+)*[([]["'\w]|^\{\w+\.|^self\./
/** In YAML these dots are a part of the value, unless it starts as code does. */
const DOTTED_WORDS = /^(?!(?:this|self|config|settings|options|opts|args|req|process|env|var)\.)[a-z]+(?:\.[a-z]+)+$/
/** What software comes with. */
const STOCK = /^(?:admin|root|postgres|mysql|redis|oracle|ubuntu|test|demo)$/i
const PATTERN_OR_ADDRESS = /\(\?[:=!P<]|\[(?:\^|a-[zf]|A-[ZF]|0-9)|^https?:/
/** Commands and settings files that put no sign between a name and its value. */
const SETTER = /(?:\b(?:ENV|ARG|setx|setenv|set(?: -\w+)?|login \S+)) $/
const CAPTION =
  /^(?=.* )(?:.*\b(?:must|should|cannot|required?|optional|least|characters|match|empty|invalid|field|value|user|(?:the|an?|your|for|to|of|with|no) (?:\w+ )?(?:pass\w*|secret|key|token))\b|^(?=.*pass).*\b(?:is|if|or|not|for|to|of)\b|(?:enter|forgot|confirm|reset|invalid|incorrect|wrong|change|update|repeat|new|old|current|show|hide|please|passwords?)\b.*(?<=pass.*))|^password\W*$|^(?=.*密[码碼])[^a-z]*$|^[a-z]+(?::[\d,]+)?(?:\|[a-z_]+(?::[\d,]+)?)+$|^[~^]?\d+\.\d+\.\d/i
const NAMES_SECRET =
  /^(?=.*(?:[_.-]|[a-z][A-Z]))(?=.*(?:[Pp]ass|PASS|[Pp]wd|[Ss]ecret|SECRET|[Tt]oken|TOKEN|[Kk]ey|KEY|[Cc]red))[A-Za-z_.-]+$|^[\w.*]+\w(?:Private|Priv|Public)Key$/

/** How much a place says: anything that stands there is the value, any word that is not common, or only what looks the part. */
export type Trust = 'anything' | 'uncommon' | 'password-like'

function fits({ kind, shape }: Meaning, value: string, trust: Trust) {
  const isLoose = trust === 'password-like'
  if (trust !== 'anything' && ALGORITHM.test(value)) return false
  if (shape && kind === 'password') return shape.test(value)
  if (shape)
    return shape.test(value) && (isLoose ? isPasswordLike(value) : !(isCommon(value) && /[A-Z_.-]/.test(value)))
  if (trust === 'anything' || isPasswordLike(value)) return true
  if (/^\d{4,}$/.test(value)) return kind === 'password' || !isLoose
  return !isLoose && value.length >= 6 && (!isCommon(value) || /^[a-z]+(?:-[a-z]+){3,}$/.test(value))
}

export function reportNamed(meaning: Meaning, value: string, trust: Trust, at: number, { report }: Scene) {
  if (!isValue(value) || isFilePath(value) || PATTERN_OR_ADDRESS.test(value) || !fits(meaning, value, trust)) return
  const isSure = trust !== 'password-like' && (!isOrdinary(value) || /^\d+$/.test(value))
  report({ kind: meaning.kind, value, isSure }, at)
}

/** A value without quotes, and how much its place says. `before` is the text of the line before the name. */
function bareValue(name: string, link: RegExpExecArray, before: string): [string, Trust] | undefined {
  const { input, index, groups: { field, sentence, sign = '' } = {} } = link
  const at = index + link[0].length
  const whole = matchAt(BARE, input, at)?.[0] ?? ''
  const rest = around(input, at, at + whole.length).after.replace(/\s+(?:#|\/\/).*|\s+$/, '')
  const word = whole.replace(/[&;,][\w .-]+=.*|(?<![&,;.:)\]}])[&,;.:)\]}]+$/, '')
  const startsLine = /^\s*(?:[-#*]+ ?|export )?\**$/.test(before)
  const isQuery = /[?&;]$/.test(before) || /^[&;]\w+=/.test(whole.slice(word.length))
  // A shell, a query and a file of properties have no other use for a word here.
  const isText = sign
    ? sign === '=' && (isVariable(name) || isQuery || (before === '' && /^(?!self|this)\w+\./.test(name)))
    : SETTER.test(before)
  const isInCode =
    (sign.includes(' = ') && /^\s/.test(before)) ||
    /[,{(]\s*$/.test(input.slice(Math.max(0, index - name.length - 60), index - name.length))
  const isSetting = startsLine && sign !== '' && !rest && !/[,;]$/.test(whole) && !isInCode
  const isCode = isText
    ? READS_VALUE.test(word)
    : EXPRESSION.test(word) || CODE_WORD.test(word) || NAMES_SECRET.test(word)
  const isChosen = (isText || isSetting) && isPasswordLike(word.replace(/^\w*char.*|[([]|^<|>$/gi, ''))
  // What goes on for so long is left to the rule for random values.
  if (
    whole.length >= MAX_BARE_CHARS ||
    (isCode && !isChosen && !(sign === ': ' && isSetting && DOTTED_WORDS.test(whole)))
  )
    return undefined
  if (isText && startsLine && /^( [\p{L}\d]+[!?.]?){1,23}$/u.test(rest)) return [whole + rest, 'anything']
  // On a line of its own, a last full stop or bracket belongs to the value.
  const isStated = sentence !== undefined && /^(?: is |[是为])$/.test(sentence) && STOCK.test(word)
  if (field || isText || isSetting || isStated) return [isSetting ? whole : word, 'anything']
  const isTold =
    name.startsWith('-') || (word === whole ? /^(?:$|\s*\||[^ -~])/.test(rest) : !sign || /^\d+$/.test(word))
  return [word, isTold && !isNameInCode(input, at, at + word.length) ? 'uncommon' : 'password-like']
}

/** How much the place of a value in quotes says, unless it is a caption or the name of something. */
function trustInQuoted(
  name: string,
  { kind, shape }: Meaning,
  link: RegExpExecArray,
  value: string,
): Trust | undefined {
  const { argument, space } = link.groups ?? {}
  const isName = NAMES_SECRET.test(value) && isCommon(value) && !/^[a-z]+(-[a-z]+)+$/.test(value)
  const isSentence =
    value.includes(' ') && (shape !== undefined || /^pass$/i.test(name) || /^\p{Lu}\S* \p{Ll}.*[.:?]$/u.test(value))
  // A shell's variable holds no caption, and no name of another.
  if (link[0] === '=' && isVariable(name) && kind === 'password') return 'anything'
  if (isName || isSentence || CAPTION.test(value)) return undefined
  // A list of names looks like a call. After a space, a quote may as well close the text that holds the name.
  if (argument) return /^(?:get|is|find|read|load)/.test(name) || isVariable(value) ? 'password-like' : 'uncommon'
  if (space && !name.startsWith('-') && (kind !== 'password' || /^\W/.test(value))) return 'password-like'
  return kind === 'password' || isVariable(name) || /\d|^\S{8,}$/.test(value) ? 'anything' : 'uncommon'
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
    // A test passes, and a compiler has passes.
    if (
      !meaning ||
      input.endsWith('::', index - start.length) ||
      (name === 'PASS' && link[0] !== '=') ||
      (/^pass$/i.test(name) && !link.groups?.sign)
    )
      return
    const at = link.index + link[0].length
    const wrapping = matchAt(WRAPPING, input, at)?.[0]
    const quoted = wrapping === undefined ? undefined : matchAt(QUOTED, input, at + wrapping.length)
    const [literal, place] = quoted ? firstGroup(quoted) : ['', at]
    const [value, trust] = quoted
      ? [literal, trustInQuoted(name, meaning, link, literal)]
      : (bareValue(name, link, around(input, index - start.length, index).before) ?? [''])
    if (trust) reportNamed(meaning, value, trust, place, scene)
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
