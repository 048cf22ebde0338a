// Passwords that people chose, where no name introduces them. The less one looks the part, the more its place must say.
import { PASSWORD_WORDS } from '../names.ts'
import type { Rule, Scene } from '../rule.ts'
import { around, CODE_WORD, isNameInCode, isPasswordLike, isValue, isWordsAndDigit, mayBeChosen } from '../values.ts'
import { isCommon, isTechnical, isWord, looksRandom, randomnessOf, wordShareOf } from '../words.ts'

const LOGIN_WORDS = `cred login logon signin user superuser account root admin auth ssh ftp smtp imap ldap snmp vpn bind
  dsn jwt postgres wifi connect unlock crypt keystore LTAI AKID AKIA 账号 帐号 账户 用户 登录 登陆`.split(/\s+/)
const OTHER_CUES = `${PASSWORD_WORDS}|pass|pw|secret|SecureS|log in|sign in| PIN| sa |"sa"|'sa'| -u | /u| /ru| /p `

/** What the pattern of a place may name. In it, `§` stands for the value. */
const TERMS: Record<string, string> = {
  PASSWORD: String.raw`(?!pwd(?:[;)\x60]| [&|]))(?:${PASSWORD_WORDS}|(?<=[\w"'./-])(?<!by|com)pass\b|pass["':=_]|^pass(?= §$)|(?:pw|secret)(?![a-z])|(?<!letsen)crypt(?!o|ed|ion)|securestring)`,
  LOGIN: `(?:${LOGIN_WORDS.join('|')})`,
  USER: String.raw`(?<![a-z/.-])(?:admin|administrator|root|postgres|sa|pi|ubuntu|[\w.]+@[\w.]+)`,
  // It is no key, and not the value of a name that says something else.
  LITERAL: String.raw`(?:(?<![\w"'] ?[:=] ?[{bf]?| --?[a-z-]+ |\w\[|(?:require|import)\(|from )|(?<=(?:value|default|with|unset|body|pass\w*|pwd?|string| -[bne])["']?[ :=]*))["'>]§["'<](?! ?(?::|=>|=[^=]))`,
  // The start of a command or of a setting, as opposed to code, comments and sentences.
  TERSE: String.raw`^(?!.*(?: (?:the|an?|is|are|was|of|not|your|that|this) |, |[;.:]$|\w\(|[{}]|[^\s -~§])|\s*(?:#|//|\*|- ))`,
  END: String.raw`[\x60*”」]*(?:[.,;!?)|]? *$|[.,;] | ?[^ -~]| (?:now|and|or|but|for|when|if|on|too|again)\b)`,
}

/** A long number counts too, unless it is a time in seconds or milliseconds. */
const isChosen = (value: string) => /^(?!1[5-9]\d{8}(?:\d{3})?$)\d{6,16}$/.test(value) || mayBeChosen(value)
const isArgument = (value: string) => !/^[\d:.]+$|^-|[/\\]/.test(value) && !isWord(value) && !CODE_WORD.test(value)
const RUN_TOGETHER =
  /^(?![a-z]{0,11}(?:ed|ng|ly|al|te|ss|[oe]r|ve|ty|es|us)$)[a-z]{11,}$|^(?=.{10})(?:\w+[a-z][A-Z]\w+|[A-Za-z]+(?:[.-][A-Za-z]{2,}){2,})$/
const isRunTogether = (value: string) => RUN_TOGETHER.test(value) && mayBeChosen(value) && !isTechnical(value)
/** An installer puts any signs into the password that it makes. */
const isGenerated = (value: string) =>
  /^(?=.*[a-z])(?=.*[A-Z])(?=.*[^\w.,:;/-].)(?!.*(?:["'` ]|:\/\/|\$\{|\(\)|[,;{]$))/.test(value) &&
  wordShareOf(value) <= 0.4 &&
  randomnessOf(value.replace(/[\W_]/g, '')) > 0

function places(fits: (value: string) => boolean, ...patterns: RegExp[]) {
  const pattern = patterns.map(({ source }) => source.replace(/[A-Z]{3,}/g, (term) => TERMS[term] ?? term)).join('|')
  return { fits, pattern: new RegExp(pattern, 'im') }
}

const PLACES = [
  places(
    isArgument,
    // The flag for a password, in a command that signs in.
    /(?:^|[|;&])(?=[^|;&\n]*(?: [-/]r?[uln][ :]|LOGIN|PASSWORD|\.pfx))[^|;&\n]* [-/](?:r?p|pw|w)[ :]["']?§/,
    /TERSE.* -[\w-]*pass(?:wo?r?d|phrase)? §/,
  ),
  places(
    (value) => !CODE_WORD.test(value) && !/^(?:user|admin|guest|editor)$|\//.test(value),
    // What follows the user in a call that signs in.
    /(?:login|(?:\b|basic_?)auth(?:enticate)?|credentials?|\wpassword\w+)(?: ?= ?)?\(\s*(?:"[^"]*"|'[^']*'|\w+),\s*["']§["']/,
    /\w ?\([^()[]*["']USER["'],\s*["']§["']/,
  ),
  places(
    isChosen,
    // Any literal beside a word for password, and a later argument of a call about a login.
    /PASSWORD[^]*LITERAL|LITERAL.*PASSWORD|\bauth\(LITERAL/,
    /(?:LOGIN[\w.:>-]*(?: ?= ?)?\([^[\]]*|LOGIN ["']\w+["']|["']USER["']|\b(?:user|username|dsn,.*)),\s*(?:\w+\()?LITERAL/,
    // The second half of a pair such as `admin / swordfish`.
    /(?<!chown.*)(?:USER(?:[:/]| \/ )|admin["']? ?[:=] ?["']?)§(?![/.(]\w)/,
    /(?:(?:LOGIN|PASSWORD)s?[ :=：]+| -[ua] )["']?[\w.@-]+[:/,%]§(?![/.(]\w)/,
    /(?:LOGIN|PASSWORD).*(?:\w \/|USER (?:with|and)) §END/,
    // An argument after a word for password, or after a user's name.
    /TERSE.*PASSWORD[^|&\n]*(?<! -[a-z]| --(?!value|plain|body|secret|encrypt)[a-z-]+) §(?![^\s)])/,
    /TERSE(?:.*(?:(?:user|login) \S+(?: using)?|\bauth(?: \S+)?|unlock) >?§(?!\S)|echo (?:-\w )?§.*PASSWORD)/,
    // What a sentence or a heading about a password leads up to.
    /PASSWORD.*(?:(?:\b(?:ist?|lautet|was|be|to|try|use|now|just|still)|'s|[:>–—-]) |(?<=[^ -~]) ?)[`*“「]*§END/,
    /PASSWORD.*\n(?:.*\n)?[\s`]*(?:- |(?:value|default): )?§\s*$/,
  ),
  places(
    (value) => /^\d+$/.test(value) || mayBeChosen(value),
    /§["'`*”]* ?(?:(?:is|as|for) (?:the|your|my|a|its) (?:\w+ ){0,2}|作为.{0,6}|当)(?:PASSWORD|pin\b)/,
  ),
  places(
    isRunTogether,
    /(?:PASSWORD|creds|credential|wifi).*(?<![\w"'] ?= ?["']?| --?[a-z-]+ |[/@])§(?!":)|§(?!":).*PASSWORD/,
  ),
  places((value) => isRunTogether(value) && !isCommon(value), /(?:cred|login|admin|account).*LITERAL/),
  places((value) => /^\d{6,16}$/.test(value), /USER ?[/: ] ?§(?![.:-]| +\d| [a-z]{3} )|密码[^\n。!-~]{0,24}§/),
  places(isGenerated, /PASSWORD.*(?:: |：| is |[:：]\s+)§\s*$/),
]

/** A literal, an element's content, a few words that end a clause, or all between a colon and the line's end. */
const PHRASE =
  /(?<=(?<!\w\w)["'])[^\s"',;)\]}][^"'\n]{3,99}(?=["'])|(?<=>)[^<>\n"']{4,100}(?=<\/)|(?<=(?: is| was| be| to|:) )[A-Za-z]{3,}(?: [A-Za-z]{3,}){2,7}(?=[,.]|\r?$)|(?<=^\s{0,20}|: |：| is )[^\s"']{8,64}(?=\r?$)/gm
const WORD = /[\w!@#$%^&*?~+.-]{4,}/g
const REACH = 120

type Fits = (value: string, at: number) => boolean

/** Reports the words that `fit` and are no names in code, without a flag, a host or a full stop that touches them. */
function reportWords(text: string, start: number, end: number, { report }: Scene, fits: Fits) {
  for (const { 0: found, index } of text.slice(start, end).matchAll(WORD)) {
    const value = found
      .replace(/^-[a-zA-Z](?![a-z]*(?:-|$))/, '')
      .replace(/(?<=\d)@[a-z]+$|@(?:[a-z][\w-]*(?:\.[\w-]+)+|[\d.]{7,})$|[.?]+$/, '')
      .replace(/^\*\*(.*)\*\*$|^[a-z]+%(?=[a-z]{4})/, '$1')
    const at = start + index + found.indexOf(value)
    if (!fits(value, at)) continue
    const { before, after } = around(text, at, at + value.length)
    const isQuoted = /["'`](?:[\w.@-]*[:/=]|-[a-zA-Z])?$/.test(before) && /^["'`@]/.test(after)
    const isName =
      /^(?:["']?\s*=|\((?!String)|["']?:(?!\w)|[[/]|<(?!\/)|\\[^nr]|@[a-z-]+\.[a-z]{2,4}\b(?![:/]))/.test(after) ||
      /[\\[]$|[/.][\w.-]*\/$|::$|->$/.test(before) ||
      (before.endsWith('/') && /^[a-z-]+#\d+$/.test(value)) ||
      (!isQuoted && /^[a-z]+\d$/i.test(value) && !isWordsAndDigit(value) && !mayBeChosen(value.slice(0, -1)))
    if (isName || isNameInCode(text, at, at + value.length)) continue
    report({ kind: value.length >= 16 && looksRandom(value) ? 'random' : 'password', value, isSure: false }, at)
  }
}

export const BESIDE_LOGIN: Rule = {
  name: 'beside-a-login',
  cues: [...LOGIN_WORDS, ...OTHER_CUES.split('|')],
  // It starts a word, and not in a path. After a short line, or one that leads on, the next ones count too.
  pattern:
    /(?:(?<![a-z])|(?![a-z])|(?=pass|assw|pwd?\b|crypt|admin|login))(?![\w+/]{64}|(?<=[/\\]p?)\w+[/\\](?!i\b)|[Aa]uthor(?!i)|[Pp]ass[aei]|[Pp][Ww][^dD\W_]|[Bb]ind[ei]|crypto)(?=((?:(?:.{0,24}|.{0,120}(?:[:：,([\\?？]|(?<=^.{0,40})))\s{0,40}\n){0,2}.{0,120}\S{0,64})).{0,120}/my,
  read({ 1: rest = '', index, input }, scene) {
    const start = index - around(input, index, index, REACH).before.replace(/^(?=.{120})\S*/, '').length
    const end = index + rest.length
    const isPlaced: Fits = (value, at) => {
      const marked = `${input.slice(start, at)}§${input.slice(at + value.length, end)}`
      return PLACES.some(({ fits, pattern }) => fits(value) && pattern.test(marked)) && isValue(value)
    }
    for (const { 0: value, index: at } of input.slice(start, end).matchAll(PHRASE))
      if (isPlaced(value, start + at)) scene.report({ kind: 'password', value, isSure: false }, start + at)
    reportWords(input, start, end, scene, (word, at) => isPasswordLike(word) || isPlaced(word, at))
  },
  hits: ["connect(url, 'deploy', '«hunter22»')", 'val password by lazy { "«swordfish»" }', '用«4829»作为数据库密码'],
  misses: ['The admin password is hashed with sha256, sent as newPassword2.', 'auth=("user", "password")'],
}

/** Words and a number or a sign. Nothing else is often written so. */
const MADE_UP_SHAPE =
  /^[a-z]{3,16}\d{4,11}$|^[a-z]{5,16}\d{3}$|^[A-Z][a-z]{3,}(?:[A-Z][a-z]+)?[_.]?\d{3,}$|^[A-Za-z]{2,}[!@#$%&*]{1,2}\d{3,}\W?$|^(?=.*[A-Z])(?=.*[a-z]).*\d[!@#$*]+$|^[A-Z][a-z]+\d+[A-Za-z]+\d*[!@#$]$/
/** Names in code have these shapes too. */
const MADE_UP_OR_NAME =
  /^[A-Za-z][a-z]{6,}(?!16|32|64)\d\d$|^(?!\D+(?:32|64)[A-Za-z]*$)[A-Z][a-z]{2,}(?:[\d_.!@$&*-]{0,4}[A-Z][a-z]+)+[_.-]?\d*[!@#$]?$/

function looksMadeUp(word: string) {
  if (word.length < 7 || /[a-z](?:128|192|224|256|360|384|512|768|1024|2048|4096|25519)$/.test(word)) return false
  if (MADE_UP_OR_NAME.test(word) && /[\d!@$&*]/.test(word) && !isTechnical(word) && mayBeChosen(word)) return true
  const isMixed = [/[a-z]/, /[A-Z]/, /\d/, /\w[!@#%&]+\w/].every((sort) => sort.test(word))
  return (MADE_UP_SHAPE.test(word) || (isMixed && !/\.|\*\*|\^\d|\*\w+\*|@\d\d?$/.test(word))) && isPasswordLike(word)
}

const NO_JUMBLE =
  /^[\w.~+-]*(?:%[\dA-F]{2}[\w.~+-]*)+$|%\d*[sd].*%\d*[sd]|\{[a-z_.,!]+\}|\.[a-z]{2,4}#|\w-\w.*\]|:\/\/|@[\w-]+\.[a-z]{2,}|&[a-z]{2,}=|^@[a-z-]+\/|&(?:amp|nbsp)|%[\da-f]{2}%[\da-f]{2}|%[23][\dA-F].*%[23][\dA-F]|&#x?\d|\$[a-z]{4}|\+sha\d|&&.*&&|,.*,.*,/

/** Generators mix in brackets and stops too, which would cut such a value into words. */
function isJumbled(word: string) {
  if (!/^(?=.*[a-z])(?=.*[A-Z]|.{24})(?=.*[!@#$%^&*])[!-~]{12,128}$/.test(word) || NO_JUMBLE.test(word)) return false
  const digits = word.replace(/[\W_]/g, '')
  const isDense = digits.length > 0.6 * word.length
  return isDense && randomnessOf(digits) > Math.max(3, 0.1 * word.length) && wordShareOf(word) < 0.3
}

export const MADE_UP: Rule = {
  name: 'password-like',
  // From a sign or a number, all around it up to a space or a quote.
  pattern:
    /(?:[!@#$%^&*](?<=\S.)|\d(?<=[A-Z][a-z]{1,20}[_.-]?\d|[a-z]{3}\d(?=\d))(?![\w+/]{64}))(?<=(["']?)([^\s"']{1,128}))[^\s"']{0,128}/g,
  read({ 0: tail, 1: quote, 2: head = '', index, input }, scene): void {
    const end = index + tail.length
    const run = head + tail.slice(1)
    const value = quote ? run : run.replace(/^[\w.-]+[:=](?!\/\/)/, '')
    const isWhole = quote ? input[end] === quote : /^[^,;{][\r\n]?$/.test(input.slice(end - 1, end + 1))
    if (isWhole && isJumbled(value)) return scene.report({ kind: 'random', value, isSure: false }, end - value.length)
    reportWords(input, end - run.length, end, scene, (word) => looksMadeUp(word) || isJumbled(word))
  },
  hits: ['try «Falconxyz@2024» instead', 'deploy «Prodabcd1234»', "define('NONCE', '«k8#L(w3;Vn7]Rt2!Yx,9Bc4M»');"],
  misses: ['npm i react@18 vue@3.4.0', 'mail bob1988@corp.test', 'Windows1252, app.ts#L120', '"^[a-z0-9]+@[A-Z]+$"'],
}
