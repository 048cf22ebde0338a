// Secrets that a fixed frame around them gives away: a URL, a header, a well-known file.
import { firstGroup, framed, onMatch, type Rule } from './rules.ts'
import { isValue } from './values.ts'

const URL = ['://']
/** Here `-u` takes a user and a group. */
const CONTAINER_COMMAND = /\b(?:docker|podman)[ -](?![^\n]*curl)[^\n|;&]*$/
/** And here it takes nothing. */
const OTHER_COMMAND = /(?:^|[\n"';&|$] ?)(?:git|rsync|sort|diff|cp) (?![^\n]*curl)[^\n|;&]*$/

/** Capitals, small letters and digits take turns far more often than in any name. */
const isJumbled = (word: string) =>
  [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(word)) &&
  (word.match(/[a-z]+|[A-Z]+|\d+/g) ?? []).length > 0.45 * word.length

export const FRAMES: Rule[] = [
  framed(
    'password',
    URL,
    /:\/\/[^\s:/@"'<>]{0,200}(?:@[\w.-]{1,100})?:(?!\d{1,5}[/?#])(<[^\s<>]{1,100}>|[^\s"<>@]{1,300}(?:@[^\s"<>/@]{0,100}){0,4})@[\w[${]/dy,
  ),
  // A password that begins like a port and a path. On the web, a real path may hold an `@` too.
  framed(
    'password',
    URL,
    /:\/\/(?<!(?:http|ws)s?:\/\/)(?!localhost:)[\w.-]{0,100}:(\d{1,5}[/?#][^\s"'<>@=]{0,200})@(?!sha256:)[\w[$]|:\/\/(?!localhost:)[\w-]{1,100}:(\d{1,5}[/?#][^\s"'<>@=/]{1,200})@(?:[a-z][\w-]{0,62}\.[a-z]|(?:\d{1,3}\.){3}\d)/dy,
  ),
  // A line of .pgpass, which an IPv6 address resembles.
  framed(
    'password',
    Array.from('123456789*', (first) => `:${first}`),
    /:(?:\d{4,5}|\*):(?<=(?<![^\s"'])[\w.*/+-]{1,253}:[\d*]{1,5}:)(?![\da-f]{1,4}:[\da-f]{1,4}:)(?:[A-Za-z_*][\w.@-]{0,62}:){2}((?:\\[:\\]|[^\s:\\"']){3,200})(?![^\s"'\\])/dy,
  ),
  // Redis. A plain word counts only where the line is a setting or a command.
  framed(
    'password',
    ['requirepass', 'masterauth'],
    /(?:requirepass|masterauth)(?:",)? {1,9}(?:"([^\s"]{1,200})"|'([^\s']{1,200})'|(?=[^\s"'`]{0,99}\d)([^\s"'`]{4,200})|(?<=(?:^[\d:#+ \t]{0,20}|--|config set )\w{10,11} {1,9})([^\s"'`]{1,200})(?=$|["']| #| --))/dimy,
  ),
  framed(
    'password',
    ['auth'],
    /auth(?: ?= ?|(?<=(?:basic|digest)auth))\(\s{0,40}(?:"[^"\n]{0,100}"|'[^'\n]{0,100}'|[\w.]{1,60}),\s{0,40}(?!.password["'])(?:"([^"\n]{1,200})"|'([^'\n]{1,200})')/diy,
  ),
  framed(
    'key',
    ['key'],
    /key(?<!(?:[a-z\d][_-]?|(?:cache|public|primary|idempotency) )key)["'`*]{0,3}(?: {0,9}[:=]| is:?) {0,9}["'`]?((?:0x)?[\da-f]{32,512})(?![\w/-]|\.\w)/diy,
  ),
  onMatch(
    ['key'],
    /key(?<!(?:[a-z\d][_-]?|(?:cache|public|primary|idempotency|host|site) )key)["'`*]{0,3}(?: {0,9}[:=：是]| is:?) {0,9}["'`]?([a-z\d][\w-]{19,200})(?![\w/+=-]|\.\w)/diy,
    (match, report) => {
      const [value, at] = firstGroup(match)
      if (isJumbled(value)) report({ kind: 'key', value }, at)
    },
  ),
  // Chinese needs no sign between the word and the password.
  framed(
    'password',
    ['密码', '口令'],
    /..(?!sha\d|base\d|argon2|pbkdf2)(?=[!-~]{0,60}\d)([a-z\d][\w!@#$%^&*+-]{5,60})(?![^\s，。；、）,])/diy,
  ),
  framed(
    'key',
    ['infura.io/', 'alchemy.com/', 'appid='],
    /(?:infura\.io\/(?:ws\/)?v3\/|alchemy\.com\/v2\/|(?<=[?&])appid=(?=[\da-f]{32}\b))(?=[\w-]{0,99}\d)([\w-]{20,100})/dy,
  ),
  framed('password', ['@tcp('], /@tcp\((?<=\w:([^\s:"']{1,100})@tcp\()/dy),
  framed('token', URL, /:\/\/([\w-]{20,300})(?::[\w-]{0,20})?@\w/dy),
  framed(
    'token',
    ['authorization'],
    /authorization["'\]]{0,2}[ \t]{0,9}[:=,][ \t]{0,9}["'`]?(?:bearer|basic|token|bot|apikey|key|negotiate|ntlm)[ \t]+([^\s"'`\\,;]+)/diy,
  ),
  framed(
    'token',
    ['authorization'],
    /authorization["'\]]{0,2}[ \t]{0,9}[:=][ \t]{0,9}["'`]?(?:[a-z-]{3,20} )?(?=[\w.~+/=-]{0,200}\d)([\w.~+/=:-]{8,})(?![\w.~+/=:-]| \w+=)/diy,
  ),
  framed(
    'token',
    ['authorization'],
    /Authorization: (?:([a-z]{20,})(?![^\s"'])|[^\n]{0,400}?\b(?:Signature|response)="?([\w%+/=-]{16,}))/dy,
  ),
  framed('token', ['bearer'], /Bearer[ \t]+(?=[\w.~+/-]{0,200}\d|[\w.~+/-]{20})([\w.~+/-]{7,}[\w=]=?)/dy),
  framed(
    'password',
    ['jdbc:oracle', 'proxy='],
    /(?:jdbc:oracle:\w+:\w{1,60}\/|proxy=["']?[\w.-]{1,60}:(?!\/\/))([^\s"'@]{1,200})@/diy,
  ),
  framed(
    'password',
    ['cred', 'login ', 'log in '],
    /(?:cred(?:ential)?s(?::| are)|log ?in (?:with|as)) [\w.@-]{1,60} ?\/ ?(?=[^\s/]{0,60}\d)([^\s/"'`]{5,100}[^\s/"'`.,)])(?![\w/])/diy,
  ),
  // A hash of /etc/shadow or .htpasswd, from which a password can be guessed.
  framed(
    'password',
    ['$1$', '$2a$', '$2b$', '$2y$', '$5$', '$6$', '$y$', '$apr1$', '$argon2'],
    /(\$\w{1,9}\$[\w./+=,$]{0,80}[\w./+]{22,200})/dy,
  ),
  framed('token', ['?code=', '&code='], /.code=(?=[\w.~%/-]{0,99}\d)([\w.~%/-]{16,})/dy),
  // In a URL, `$name` is a variable only if it is in capitals or names a secret.
  onMatch(
    URL,
    /:\/\/[\w.-]{0,100}:(\$(?![A-Z\d_]+@|\w{0,60}(?:[Pp]ass|[Pp]w|[Ss]ecret|[Tt]oken|[Kk]ey))\w{3,100})@\w/dy,
    (match, report) => {
      const [value, at] = firstGroup(match)
      report({ kind: 'password', value }, at)
    },
  ),
  onMatch([' -u', ' --user'], / (?:-u|--user)[ =]["']?([\w.@-]{1,100}):([^\s"']+)/y, (match, report) => {
    const { 0: flag, 1: user = '', 2: value = '', index, input } = match
    const before = input.slice(Math.max(0, index - 200), index)
    if (OTHER_COMMAND.test(`${before} `)) return
    const isInContainer = CONTAINER_COMMAND.test(before)
    const isGroup = /^\d+\b/.test(value) ? isInContainer || /^\d+$/.test(user) : isInContainer && value === user
    if (!isGroup && isValue(value)) report({ kind: 'password', value }, index + flag.length - value.length)
  }),
]
