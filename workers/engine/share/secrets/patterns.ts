// Secrets and paths that their own shape, or a fixed frame around them, gives away.
import type { SecretKind } from '../../api/share.ts'
import { isValue } from './assignments.ts'
import { looksRandom, type Report } from './found.ts'

/** Tried on long unbroken words only. They add the providers that secretlint lacks, and keys of other lengths. */
const WORD_RULES: [SecretKind, RegExp][] = [
  [
    'key',
    /sk-[\da-f]{32}(?![\w-])|(?<![A-Za-z])(?:sk|xai|pplx|tvly|nvapi|csk)-(?=[\w-]{0,200}[\dA-Z]|[a-z]{20})[\w-]{16,}/g,
  ],
  [
    'key',
    /AIza[\w-]{30,}|(?:AKIA|ASIA)[A-Z\d]{16}|\b(?:LTAI|AKID|AKLT)[A-Za-z\d]{12,}|\b[\da-f]{32}\.[A-Za-z\d]{16}\b/g,
  ],
  [
    'token',
    /(?:gh[pousr]|github_pat|hf|npm|whsec|gsk|r8)_(?=\w{0,200}[\dA-Z])[A-Za-z\d]{20}\w*|(?:glpat|xox[a-z]|pypi)-[\w-]{16,}/g,
  ],
  ['token', /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w.-]*[\w-]|ya29\.[\w.-]{20,}|\b\d{8,10}:AA[\w-]{30,}/g],
  [
    'key',
    /\b(?:[sr]k_(?:live_|test_)?|do[opr]_v1_|sbp_|ntn_|hv[sb]\.|GOCSPX-|AGE-SECRET-KEY-|ATATT|tskey-[a-z]+-)(?=[\w-]{0,200}\d)[A-Za-z\d]{16}[\w=-]*/g,
  ],
  // ModelScope, then Mailgun's two forms.
  [
    'key',
    /(?<![\w-])(?:ms-[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|key-(?=[a-z]{0,31}\d)[a-z\d]{32}|[\da-f]{32}(?:-[\da-f]{8}){2})(?![\w-])/g,
  ],
  ['token', /(?<=\/api\/webhooks\/\d{1,20}\/|\/bot\/v2\/hook\/)[\w-]{30,}/g],
]

/** The secret is the first group that matched. */
const FRAME_RULES: [SecretKind, RegExp][] = [
  [
    'password',
    /:\/\/[^\s:/@"'<>]{0,200}(?:@[\w.-]{1,100})?:(?!\d{1,5}[/?#])([^\s"<>@]{1,300}(?:@[^\s"<>/@]{0,100}){0,4})@[\w[${]/g,
  ],
  // A password that begins like a port and a path. On the web, a real path may hold an `@` too.
  [
    'password',
    /:\/\/(?<!(?:http|ws)s?:\/\/)(?!localhost:)[\w.-]{0,100}:(\d{1,5}[/?#][^\s"'<>@=]{0,200})@(?!sha256:)[\w[$]|:\/\/(?!localhost:)[\w-]{1,100}:(\d{1,5}[/?#][^\s"'<>@=/]{1,200})@(?:[a-z][\w-]{0,62}\.[a-z]|(?:\d{1,3}\.){3}\d)/g,
  ],
  // A line of .pgpass, which an IPv6 address resembles.
  [
    'password',
    /:(?:\d{4,5}|\*):(?<=(?<![^\s"'])[\w.*/+-]{1,253}:[\d*]{1,5}:)(?![\da-f]{1,4}:[\da-f]{1,4}:)(?:[A-Za-z_*][\w.@-]{0,62}:){2}((?:\\[:\\]|[^\s:\\"']){3,200})(?![^\s"'\\])/g,
  ],
  // Redis. A plain word counts only where the line is a setting or a command.
  [
    'password',
    /(?:requirepass|masterauth)(?:",)? {1,9}(?:"([^\s"]{1,200})"|'([^\s']{1,200})'|(?=[^\s"'`]{0,99}\d)([^\s"'`]{4,200})|(?<=(?:^[\d:#+ \t]{0,20}|--|config set )\w{10,11} {1,9})([^\s"'`]{1,200})(?=$|["']| #| --))/gim,
  ],
  [
    'password',
    /auth(?: ?= ?|(?<=(?:basic|digest)auth))\(\s{0,40}(?:"[^"\n]{0,100}"|'[^'\n]{0,100}'|[\w.]{1,60}),\s{0,40}(?!.password["'])(?:"([^"\n]{1,200})"|'([^'\n]{1,200})')/gi,
  ],
  [
    'key',
    /key(?<!(?:[a-z\d][_-]?|(?:cache|public|primary|idempotency) )key)["'`*]{0,3}(?: {0,9}[:=]| is:?) {0,9}["'`]?((?:0x)?[\da-f]{32,512})(?![\w/-]|\.\w)/gi,
  ],
  ['password', /@tcp\((?<=\w:([^\s:"']{1,100})@tcp\()/g],
  ['token', /:\/\/([\w-]{20,300})(?::[\w-]{0,20})?@\w/g],
  [
    'token',
    /authorization["'\]]{0,2}[ \t]{0,9}[:=,][ \t]{0,9}["'`]?(?:bearer|basic|token|bot|apikey|key|negotiate|ntlm)[ \t]+([^\s"'`\\,;]+)/gi,
  ],
  [
    'token',
    /authorization["'\]]{0,2}[ \t]{0,9}[:=][ \t]{0,9}["'`]?(?:[a-z-]{3,20} )?(?=[\w.~+/=-]{0,200}\d)([\w.~+/=:-]{8,})(?![\w.~+/=:-]| \w+=)/gi,
  ],
  ['token', /Authorization: (?:([a-z]{20,})(?![^\s"'])|[^\n]{0,400}?\b(?:Signature|response)="?([\w%+/=-]{16,}))/g],
  ['password', /echo ["']?([^\s"'|]{4,200})["']? ?\| ?(?:sudo -S|[^\n|]{0,120}--password-stdin)/g],
  ['token', /Bearer[ \t]+(?=[\w.~+/-]{0,200}\d|[\w.~+/-]{20})([\w.~+/-]{7,}[\w=]=?)/g],
  [
    'password',
    /sshpass -p ?["']?([^\s"']+)|mysql[^\n]{0,120} -p(?!\d+:\d)["']?([^\s"']+)|(?:redis-cli[^\n|;&]{0,120} -a|docker login[^\n|;&]{0,120} -p) ["']?([^\s"']+)|(?:IDENTIFIED BY|WITH PASSWORD) '([^'\n]+)'/g,
  ],
]
/** In a URL, `$name` is a variable only if it is in capitals or names a secret. */
const URL_DOLLAR_PASSWORD =
  /:\/\/[\w.-]{0,100}:(\$(?![A-Z\d_]+@|\w{0,60}(?:[Pp]ass|[Pp]w|[Ss]ecret|[Tt]oken|[Kk]ey))\w{3,100})@\w/g
const USER_FLAG = / (?:-u|--user)[ =]["']?([\w.@-]{1,100}):(?!\d+\b)([^\s"']+)/g
/** Here `-u` takes a user and a group. */
const CONTAINER_COMMAND = /\b(?:docker|podman)[ -](?![^\n]*curl)[^\n|;&]*$/
const COOKIE_FLAG = /\s-b ?(?:'([^'\n]{8,8000})|"([^"\n]{8,8000})|([^\s"']{8,8000}))/g
const COOKIES =
  /cookie["']?[:= ] {0,9}\[?["']?(?=[\w.-]{1,100}=)((?:="|[^\n"']){8,8000})|cookie["']?: ?["']?([^\n"']{8,8000})/gi

const NAME = String.raw`[\p{L}\p{N}_][\p{L}\p{N}_.@-]{0,63}(?<!\.)`
/** After `../home/`, these are a project's own files. */
const PROJECT_PART = String.raw`(?:index|components?|pages?|views?|assets|images|styles|hooks|widgets)\b|[\w-]{1,64}\.[a-z]{1,5}(?![\w/])`
const HOME_SIGN = /[/\\](?:home|[Uu]sers)[/\\]|\/root|HOME=|USERPROFILE=|\/\.dsh/
const HOME = new RegExp(
  [
    String.raw`(?:(?<![\w.@\]])|(?<=(?<!\S)-[IL]|/@fs|://file|/Volumes/Data))((?:/(?:mnt|cygdrive)/[a-z]|/[a-z]|/var|/usr|/export|/data)?/(?:Users/\p{Lu}\p{Ll}{1,30} \p{Lu}\p{Ll}{1,30}(?=/)|(?:home|Users)/${NAME})|/root(?![\w.-]))`,
    String.raw`((?:\b[A-Za-z]:[/\\][Uu]sers|[A-Za-z]:[/\\]Users|\\wsl[$.\w]{1,10}\\${NAME}\\home)[/\\](?:${NAME}(?:[ ']${NAME}){1,3}(?=[/\\])|${NAME}))`,
    String.raw`(?<=\.\.)(?<!(?:from|import|require)[ (]{1,2}["'][./]{1,60})(/(?:home|Users)/(?!${PROJECT_PART})${NAME})`,
    String.raw`(?<![\w:\\])(\\Users\\(?:${NAME}(?:[ ']${NAME}){1,3}(?=\\)|${NAME}))`,
    String.raw`\b(?:DSH_HOME|HOME|USERPROFILE)=((?:[A-Za-z]:)?(?:[/\\]${NAME}){2,20})`,
    String.raw`(?<![^\s"'=])((?:/${NAME}){2,20})/\.dsh\b`,
  ].join('|'),
  'gu',
)

const KEY_MARKER = /(BEGIN|END) [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?|(Private-Lines): \d+/g
const MAX_KEY_CHARS = 20_000
/** The end of a line of a key, after whatever a tool put before it. */
const KEY_LINE = /(?<![A-Za-z\d+/=])([A-Za-z\d+/=]{4,})["',\\ +]*$/

const firstGroup = (match: RegExpMatchArray) => match.slice(1).find(Boolean) ?? ''

export function findInWords(words: string, report: Report) {
  for (const [kind, rule] of WORD_RULES) for (const [value] of words.matchAll(rule)) report({ kind, value })
}

/** The lines of a key that lead away from its marker. Either marker will do, because output is often cut. */
function keyLines(stretch: string, isBackwards: boolean) {
  const lines = stretch.split(/\r?\n|\\+n|(?<=[A-Za-z\d+/=]{64}) /)
  const found: string[] = []
  for (const line of isBackwards ? lines.reverse() : lines) {
    const body = KEY_LINE.exec(line.trim())?.[1] ?? ''
    const isHeading = /(Proc-Type|DEK-Info|Version|Comment): /.test(line)
    const isLastLine = isBackwards ? found.length === 0 : found.length > 0 && !/\p{L} \p{L}/u.test(line)
    if (!isHeading && (body.length >= 20 || (body && isLastLine))) found.push(body)
    else if (found.length && /[a-z]{2}/i.test(line)) break
  }
  return found.some((line) => line.length >= 20) ? found : []
}

function findPrivateKeys(text: string, report: Report) {
  const markers = [...text.matchAll(KEY_MARKER)]
  for (const [at, { 0: marker, 1: side, index }] of markers.entries()) {
    const isEnd = side === 'END'
    const [previous, start] = [markers[at - 1], index + marker.length]
    if (isEnd && previous?.[1] === 'BEGIN') continue
    const stretch = isEnd
      ? text.slice(Math.max(previous?.index ?? 0, index - MAX_KEY_CHARS), index)
      : text.slice(start, Math.min(markers[at + 1]?.index ?? Infinity, start + MAX_KEY_CHARS))
    const parts = keyLines(stretch.replace(/-{4,5}/g, '\n'), isEnd)
    if (isEnd) parts.reverse()
    if (parts.length) report({ kind: 'private-key', value: parts.join('\n'), parts })
  }
}

function findLogins(text: string, report: Report) {
  for (const [, value = ''] of text.matchAll(URL_DOLLAR_PASSWORD)) report({ kind: 'password', value })
  for (const { 1: user, 2: value = '', index } of text.matchAll(USER_FLAG)) {
    const isGroup = value === user && CONTAINER_COMMAND.test(text.slice(Math.max(0, index - 200), index))
    if (!isGroup && isValue(value)) report({ kind: 'password', value })
  }
}

export function findInText(text: string, report: Report) {
  if (/PRIVATE KEY|Private-Lines/.test(text)) findPrivateKeys(text, report)
  for (const [kind, rule] of FRAME_RULES) {
    for (const value of Array.from(text.matchAll(rule), firstGroup)) if (isValue(value)) report({ kind, value })
  }
  findLogins(text, report)
  const flagged = text.includes('curl') ? text.matchAll(COOKIE_FLAG) : []
  for (const cookies of [...text.matchAll(COOKIES), ...flagged].map(firstGroup)) {
    for (const [, value = ''] of cookies.matchAll(/(?<!; ?(?:domain|path))="?([^\s;]{8,})/gi)) {
      if (isValue(value) && (looksRandom(value) || value.length >= 12)) report({ kind: 'token', value })
    }
  }
  if (HOME_SIGN.test(text)) for (const match of text.matchAll(HOME)) report({ kind: 'home', value: firstGroup(match) })
}
