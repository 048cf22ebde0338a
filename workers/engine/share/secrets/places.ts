// Where a password that a person chose can stand. The less a place says, the more its value must look the part.
import { FOREIGN_PASSWORD, PASSWORD_WORDS } from './names.ts'
import { matchAt } from './rule.ts'
import { CODE_WORD, isValue, mayBeChosen, mayBePassword } from './values.ts'
import { isCommon, isTechnical, isWord, OF_GRAMMAR, randomnessOf, remembered, wordShareOf } from './words.ts'

export const LOGIN_WORDS =
  `cred login logon signin user superuser account root admin auth ssh ftp smtp imap ldap snmp vpn bind
  dsn jwt postgres wifi connect unlock crypt keystore LTAI AKID AKIA 账号 帐号 账户 用户 登录 登陆`.split(/\s+/)

/** What the pattern of a place may name. In it, `§` stands for the value, once and outside any group. */
const TERMS: Record<string, string> = {
  // It also stands for a name that holds such a word, and for what is done with a password.
  PASSWORD: String.raw`(?!pwd(?:[;)\x60]| [&|]))(?:${PASSWORD_WORDS}|(?<=[\w"'./-])(?<!by|com)pass\b|pass["':=_]|^pass(?= \xa7$)|(?:pw|secret)(?![a-z])|(?<!letsen)crypt(?!o|ed|ion)|securestring)`,
  // The word itself. Each `SYNONYM` is read as it.
  WORD: String.raw`passw(?:or)?d(?![a-z])["'\x60*]*`,
  // The same, with what it is for.
  NOUN: String.raw`WORD(?: \([^()\n]*\)| (?:for|of|on|to|in|that|i|we|you)(?: \.?[^\s:.,;]+(?:\.\w+)*)+)?`,
  SIGNIN: String.raw`(?:\b(?:log(?:ged)? ?[io]n|sign(?:ed)? ?in|authenticate|cred(?:ential)?s|account|wifi)\b|auth(?="?[=:])"?|[账帐][号户]|登[录陆])`,
  LOGIN: `(?:${LOGIN_WORDS.join('|')})`,
  USER: String.raw`(?<![a-z/.-])(?:admin|administrator|root|postgres|sa|pi|ubuntu|[\w.]+@[\w.]+)`,
  // It is no key, and not the value of a name that says something else.
  LITERAL: String.raw`(?:(?<![\w"'] ?[:=] ?[{bf]?| --?[a-z-]+ |\w\[|(?:require|import)\(|from )|(?<=(?:value|default|with|unset|body|pass\w*|pwd?|string| -[bne])["']?[ :=]*))["'>]§["'<](?! ?(?::(?<!password ?[!=]= ?.{4})|=>|=[^=]))`,
  // The start of a command or of a setting, as opposed to code, comments and sentences.
  TERSE: String.raw`^(?!.*(?: (?:the|an?|is|are|was|of|not|your|that|this) |, |[;.:]$|\w\(|[{}]|[^\s -~\xa7])|\s*(?:#|//|\*|- ))`,
  VALUE: String.raw`["'\x60*“「]*§["'\x60*”」]*`,
  // What a sentence puts before a value.
  LEAD: String.raw`(?:\b(?:ist?|lautet|was|are|be|been|being|remains|both|with|use[ds]?|using|try|tried|enter|entered|typed?|put|keep|now|just|still|always|like|think)|(?:(?<=password)|\bit)'s):? `,
  // Of a clause.
  END: String.raw`(?:[.,;!?)|]* *$|[.,;!?)]+ | ?\}| ?[^\s -~]| [(|–—-]| {2}| (?:(?!the|your)(?:${OF_GRAMMAR.replace(/\s+/g, '|')})|then|or|so|if|on|in|at|no|is|i|btw|does\w*|did\w*|works|expires|\w*day)\b)`,
}

/** "Pass" is a verb too, and `pwd` a command. */
const SYNONYM = new RegExp(
  String.raw`(?:pass(?:phrase|code)|masterauth|\bmima|key content|p(?<=\bu: ?\S+ +p)(?=:)|(?<![a-z])(?:pwd(?![;)\x60]| [&|])|pw)|(?:psk|pass)(?=["'*]*(?: ?[:=|<(]|\] =|\s*$| (?:is|was|for)\b)|(?<=-pass) \w+ $)(?<=\bpsk|(?:^|[,(] ?|[\w ]/|\w-|my |^the |(?:user|login|admin|root)\S* (?:\S+ )?|[_.]|db|key|store|require|ht)pass)|${FOREIGN_PASSWORD})(?![a-z])`,
  'gim',
)
const TERM = new RegExp(Object.keys(TERMS).join('|'), 'g')
const expanded = (source: string): string => source.replace(TERM, (term) => expanded(TERMS[term] ?? ''))

/** Patterns are tried at the value, so most words fail at once. A text without the `cue` spares compiling them. */
function places(fits: (value: string) => boolean, patterns: RegExp[], cue = /§/) {
  // Those that end alike share their end, which makes less to compile.
  const starts = new Map<string, string[]>()
  for (const { source } of patterns) {
    const [start = '', end = ''] = expanded(source).split('§')
    starts.set(end, [...(starts.get(end) ?? []), start])
  }
  const sources = [...starts].map(([end, alike]) => `(?<=${alike.join('|')})§${end}`)
  return { fits, cue, pattern: new RegExp(sources.join('|'), 'imy') }
}

/** A long number counts too, unless it is a time in seconds or milliseconds. */
const isChosen = (value: string) => /^(?!1[5-9]\d{8}(?:\d{3})?$)\d{6,16}$/.test(value) || mayBeChosen(value)
const isNumberOrRare = (value: string) => /^\d+$/.test(value) || mayBeChosen(value)
const isUnknown = (value: string) => /^[a-z]{5}/.test(value) && mayBePassword(value) && !isWord(value)
const isArgument = (value: string) =>
  !/^[\d:.]+$|^-|[/\\]/.test(value) && (mayBePassword(value) || !(isWord(value) || CODE_WORD.test(value)))
/** Without the characters of a caption, a question or a statement about a password. */
const IN_CHINESE = /^[^ -~的了吗呢么多少不否没无必须请需应输入加密明文空错正确位字符随机默认填个一同在见已未]+$/
const RUN_TOGETHER =
  /^(?![a-z]{0,11}(?:ed|ng|ly|al|te|ss|[oe]r|ve|ty|es|us)$)[a-z]{11,}$|^(?=.{10})(?:\w+[a-z][A-Z]\w+|[A-Za-z]+(?:[.-][A-Za-z]{2,}){2,})$/
const isRunTogether = (value: string) => RUN_TOGETHER.test(value) && mayBeChosen(value) && !isTechnical(value)
/** An installer puts any signs into the password that it makes. */
const isGenerated = (value: string) =>
  /^(?=.*[a-z])(?=.*[A-Z])(?=.*[^\w.,:;/-].)(?!.*(?:["'` ]|:\/\/|\$\{|\(\)|[,;{]$))/.test(value) &&
  wordShareOf(value) <= 0.4 &&
  randomnessOf(value.replace(/[\W_]/g, '')) > 0
const isNoRole = (value: string) => !CODE_WORD.test(value) && !/^(?:user|admin|guest|editor)$|\//.test(value)

/** Places that say that the value is a password, so that its looks do not count. */
const stated = (cue: RegExp, patterns: RegExp[]) =>
  places((value) => mayBePassword(value) || isChosen(value), patterns, cue)

const PLACES = [
  places(isArgument, [
    // The flag for a password, in a command that signs in.
    /(?:^|[|;&])(?=[^|;&\n]*(?: [-/]r?[uln][ :]|LOGIN|PASSWORD|\.pfx))[^|;&\n]* [-/](?:r?p|password|w)[ :]["']?§(?<!(?:mysql(?:dump)?|psql) .* -[pw] .)/,
    /TERSE.* -[\w-]*(?:pass|WORD) §/,
  ]),
  places(isNoRole, [
    // What follows the user in a call that signs in.
    /(?:login|(?:\b|basic_?)auth(?:enticate)?|credentials?|\wpassword\w+)(?: ?= ?)?\(\s*(?:"[^"]*"|'[^']*'|\w+),\s*["']§["']/,
    /(?:\w ?\([^()[]*["']USER["'],\s*|pragma (?:re)?key ?= ?)["']§["']/,
  ]),
  stated(/pass|wifi|auth|密码/i, [
    // After a label, also in the next cell or line.
    /(?:NOUN(?: ?\(default)?(?: is| set| found| \w+ed)?[ .]*(?:[:：]|-+>|=>|[–—]| - | = )\**(?: !\w+)? *|NOUN ?[(（]|(?:the|my)(?: \w+)? WORD,(?=.{2}(?:,|\W*$)) |a WORD of )VALUEEND/,
    /(?:NOUN=|pass:)VALUE(?![\w(.[])/,
    /(?:^\|[^|\n]*(?:NOUN|密码) *\| *|NOUN<\/(?:td|key)>\s*<(?:td|string)>)VALUE *[|<](?!.*\n[|: ]*--)/,
    /(?:\b(?:WORD|passwords)[:：]|(?:^#+ |-)\w*WORD|"password") *\r?\n(?:[\s`]*\n)*\s*(?:- )?VALUE\s*$/,
    // Before a remark that is nothing but a label.
    /[ :]§[ |]*(?:#|<-|\() ?(?:the |user\w*(?:[:/]| and ))?(?:\w+ )?(?<!no |a )WORD\)?$/,
    // In a sentence about a password, a word that stands by itself: no article leads up to it, and no noun follows.
    /(?:WORD(?<!(?:sudo|getent|ht)\s?passwd|(?:grep|rg) (?:-\S+ )*password)[ \t]+|(?:WORD|wifi key|\bauth(?= is)).{0,70}LEAD|WORD (?:is|was|as) .*(?:, | \()(?=\xa7\W*$))VALUEEND/,
    /(?:^|[.,:;] |LEAD|(?:\bit|ed) (?=\S+ as))VALUE (?:is|was|as|for|when|if|at|in(?:to)? the) (?:\w+ ){0,4}NOUN(?: field| box)?END/,
    /(?:\b(?:(?:re)?set|change|update|default)\w* (?:\S+ ){0,4}NOUN(?: from \S+)?|NOUN (?:\w+ ){0,3}(?:(?:re)?set|changed|updated|defaults?)(?: back)?) to VALUEEND/,
  ]),
  stated(/[\u4e00-\u9fff]/, [
    // In Chinese any word in Latin letters stands out, unless it is named as a place, a tool or a user.
    /(?:(?:密[码碼]|口令|授权码)(?:[^\n。]{0,20}[^\s -~])?|WORD ?[^\s -~]{1,4})(?<![在入于见回给号户名]|[使采调]用|跳转到|[存传]到|修改密码|重置密码)[ \t:=]?VALUE(?! ?(?:加密|哈希|字段|管理|组件|用户|[存的时改\w(/]))/,
    /(?<![\w.]|[\w,] )VALUE ?(?:就?是|作为|当|这个)[^\n，。!-~]{0,8}(?:密[码碼]|口令)/,
  ]),
  stated(/[ :/,%]/, [
    // The second half of a login.
    /(?:SIGNIN|[/:]WORD)(?:[^\n.]{0,30}?(?:\b(?:is|are|with|using|as|for(?= \w+\/\xa7$))|[:：=是为用-]))? ?["'`]?[\w.@-]+["'`]?(?: ?[/:] ?|(?<=USER|\b(?:with|is|are|using) (?!google|github|apple|email|sso)\S+)(?: and| with|,| 和)? )VALUEEND/,
    /(?:SIGNIN|\b(?:ssh|connect) as|unlock (?:the|it)|encrypted(?= )).{0,40}(?<!\bin) (?:with|using) VALUEEND/,
    /(?: -[ua] |--user[ =]|(?:btoa|base64\w*)\(b?)["']?[\w.@-]+[:,%]§(?![/.(]\w)(?<!(?:docker|git) .*)/,
    /(?<!chown.*|\/\/\S*|the )(?:USER(?:[:/]| [/和] )|admin["']? ?[:=] ?["']|(?:credentials|logins|accounts):\s+admin: )§(?![/.(]\w)/,
    // A command's last argument, what is piped to it, or a setting without a sign.
    /(?:TERSE|^(?=\s*\w+ \S+;$))\s*(?:\S+ )*(?:(?:\S*[\w-](?<!\.ht)WORD|bindpw|rootpw|add_?user|net user?(?= \S+ (?:\S+ )?\xa7)|passwd(?= \S+ \xa7))(?: \S+){0,3}|(?<=-.* |^\s*|\w+ \w+ |enable )(?:(?!passwd)WORD|secret)(?: \S*[^\s:=])?|(?<=^|> )AUTH|unlock|login \S+|user \S+ using)(?<! -[a-z]| --(?!value|plain)[a-z-]+|(?:get|create|delete|describe) secret.*|passwd -[^b\s]+ .*) §(?:;?$| [-/>+]|\))/,
    /(?:\b(?:echo|printf|yes) (?:-\w |'%s\S*' )?["']?|^(?=\xa7["']))§(?:["']|\\n\S*)? ?[|>].*(?:PASSWORD|sudo -S|\bsu )/,
    /(?:PASSWORD|sudo -S).*<<< ?["']?(?:\w+:)?§/,
  ]),
  stated(/["'>]§/, [
    // A literal in a call that signs in or beside a word for password, unless it is in a list or is looked up.
    /(?:(?:(?!root|bind|user|connection\.)LOGIN|(?:create|add)_?user|set_password)[\w.:>-]*(?: ?[:=] ?\[|(?: ?= ?)?\()[^[\];]*(?:["'`]\S{0,12}|user|payload)|LOGIN ["']\w+["']|(?<!\[)["']USER["']|\$(?:user|dsn,.*)),\s*(?:\w+\()?LITERAL/,
    /(?:(?!secret|cryp)PASSWORD|(?:crypt|argon2)\w*(?:\.\w+)?(?=\(| ["'])|secret(?==| \w)|\bauth(?=\()|hash::|wifi\w*\.|keystore\.|_credentials)(?:[^\n[\];]|\[\w*\]|\](?=['"]| =)|(?<=\] = )\[|et;){0,70}(?<!\b(?:(?:get|pop|env|query|find|read|has(?!h)|is|press|log|error|add|to(?!Be|Eq))\w*|t|_)\(|["'] ?[,|] ?["']\w*["'] ?[,|] ?|^\W*pass\w*["'], ?)LITERAL(?! ?[,|] ?["']\w+["']|\/(?:th|a|button|label|h\d)>)/,
    /LITERAL(?:[)\],; ]*(?:#|\/\/).*WORD|, [\w.]+\.(?:get)?WORD|, \w+: "\w*WORD)/,
    /PASSWORD.*\n.*\bsend\w*[ (]["']§/,
  ]),
  // Whatever the sentence: a word that is not English, close behind the word for password.
  places(isUnknown, [
    /password\W(?:[\w']+ ){0,3}(?:\w+:)?(?<!\b(?:the|an?|my|your|its|this|in|on|at|for|from|by|via|user\w*|login|as|auth):? ?)§END/,
  ]),
  // These only stand near a password, so the value must be rare.
  places(isChosen, [
    // Any literal beside a word for password, and a later argument of a call about a login.
    /PASSWORD[^]*LITERAL/,
    /LITERAL.*PASSWORD/,
    /(?:LOGIN[\w.:>-]*(?: ?= ?)?\([^[\]]*|["']USER["']|\b(?:user|username|dsn,.*)),\s*(?:\w+\()?LITERAL/,
    // The second half of a pair such as `admin / swordfish`.
    /(?<!chown.*)(?:USER[:/]|admin["']? ?[:=] ?)§(?![/.(]\w)/,
    /(?:(?:LOGIN|PASSWORD)s?[ :=：]+| -[ua] )["']?[\w.@-]+[:/,%]§(?![/.(]\w)/,
    /(?:LOGIN|PASSWORD).*(?:\w \/|USER (?:with|and)) VALUEEND/,
    // An argument after a word for password, or after a user's name.
    /TERSE.*PASSWORD[^|&\n]*(?<! -[a-z]| --(?!value|plain|body|secret|encrypt)[a-z-]+) §(?![^\s)])/,
    /TERSE.*(?:(?:user|login) \S+(?: using)?|\bauth(?: \S+)?|unlock) >?§(?!\S)/,
    // What a sentence or a heading about a password leads up to.
    /PASSWORD.*(?:(?:\b(?:ist?|was|be|to|try|use|now|just|still)|'s|[:>–—-]) |(?<=[^ -~]) ?)VALUEEND/,
    /PASSWORD.*\n(?:.*\n)?[\s`]*(?:- |(?:value|default): )?§\s*$/,
  ]),
  places((value) => IN_CHINESE.test(value), [/(?:密[码碼]|口令)(?:[:：] ?|就?[是为])§END/]),
  places(isNumberOrRare, [
    /VALUE ?(?:(?:is|as|for) (?:the|your|my|a|its) (?:\w+ ){0,2}|作为.{0,6}|当)(?:PASSWORD|pin\b|WORD(?! (?!for)\w))/,
  ]),
  places(isRunTogether, [
    /(?:PASSWORD|creds|credential|wifi).*(?<![\w"'] ?= ?["']?| --?[a-z-]+ |[/@])§(?!":)/,
    /§(?!":).*PASSWORD/,
  ]),
  places((value) => isRunTogether(value) && !isCommon(value), [/(?:cred|login|admin|account).*LITERAL/]),
  places((value) => /^\d{6,16}$/.test(value), [/USER ?[/: ] ?§(?![.:-]| +\d| [a-z]{3} )/, /密码[^\n。!-~]{0,24}§/]),
  places(isGenerated, [/PASSWORD.*(?:: |：| is |[:：]\s+)§\s*$/]),
]

const placesFor = remembered((value) => (isValue(value) ? PLACES.filter(({ fits }) => fits(value)) : []))

/** Whether the text around a value says enough for such a value. */
export function isPlaced(before: string, value: string, after: string) {
  const fitting = placesFor(value)
  if (!fitting?.length) return false
  const lead = before.replace(SYNONYM, 'password')
  const marked = `${lead}§${after.replace(SYNONYM, 'password')}`
  return fitting.some(({ cue, pattern }) => cue.test(marked) && matchAt(pattern, marked, lead.length))
}
