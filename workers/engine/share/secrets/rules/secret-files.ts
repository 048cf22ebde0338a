// In what is secret by nature, every value is masked but the plainly harmless.
import { meaningOf } from '../names.ts'
import { firstGroup, type Rule } from '../rule.ts'
import { isFilePath, isPasswordLike, isValue } from '../values.ts'
import { isCommon, isOrdinary } from '../words.ts'

const SECRET_ORIGIN =
  /(?:^|[\s/\\"'])(?:[\w.-]*\.(?:env(?:rc|\.(?!example|sample|template|[jt]s)\w+)*|tfstate|tfvars|netrc|npmrc|pypirc|s3cfg|my\.cnf|dev\.vars)|\.?(?:credentials|secrets?)(?:\.(?:json|ya?ml|toml|ini|csv|txt|properties))?|[\w.]+[.-]secrets|(?:userlist|passwords|creds|accounts|logins|auth)\.txt|\w+\.acl|\w+_passwd|rclone\.conf|environ)(?![\w./-])|^(?:printenv|env|set)\s*(?:$|\|)|\b(?:vault (?:kv get|read)|terraform (?:output|show)|heroku config|get-secret-value|get-parameter)/m
const SECRET_CONTENT =
  /(?:kind"?: "?Secret"?,?\r?$|"(?:terraform_version|sensitive_attributes)":|"sensitive": true|"type": "random_password"|\[(?:[Cc]redentials|default)\]\r?$)(?<=^\s{0,8}"?(?:\w+"?: ?)?\S+\r?)/m
const HARMLESS_NAME =
  /(?:host|port|name|user|login|region|zone|type|kind|version|namespace|path|dir|home|root|file|url|uri|endpoint|domain|arn|env|mode|level|lang(?:uage)?|locale|lc_\w+|term\w*|shell|editor|pager|colors|flags|opts|options|args|model|driver|provider|image|tag|bucket|database|db|schema|queue|topic|prefix|format|description|title|timestamp|tz|arch|os|app|email|from|pwd|class|^id|^_)s?$/i
const HARMLESS_VALUE =
  /^(?:[\d.:,_ TZ+-]{1,7}[a-zA-Z%]{0,3}|v?\d+[.:/-][\w.:/+-]+|[a-z][\w+.-]*:\/\/.*|[\w.+@-]+\.[a-z]{2,6}(?::\d+)?|[\w.-]+(?:\/[a-z\d.:_-]+)+|[a-z-]+:\d+|[A-Z][a-z]+\/[A-Z][a-z_]+|[-$`([{|>].*|.*\$[({A-Z_].*|[^!-~]+)$/
const VALUE = String.raw`(?:"((?:[^"\\\n]|\\.){1,8192})"|'([^'\n]{1,8192})'|([^\s"'][^\s"]{0,8192}?)(?=["']?,?(?:[ \t]+#.*)?[ \t]*\r?$))`

const readSetting: Rule['read'] = (match, { report }) => {
  const [value, at] = firstGroup(match)
  const name = /([\w.-]+)\W*$/.exec(match.input.slice(match.index, at))?.[1] ?? ''
  if (!isValue(value) || isFilePath(value) || HARMLESS_NAME.test(name)) return
  if (isCommon(value) && !/[a-z][A-Z].*\d\d$/.test(value)) return
  if (isPasswordLike(value) || !(HARMLESS_VALUE.test(value) || value.split(' ').length > 3))
    report({ kind: 'setting', value, isSure: false }, at)
}

export const ENVIRONMENT: Rule = {
  name: 'environment',
  pattern: new RegExp(
    String.raw`^(?:export |declare -x |ENV |[ \t]{1,20}(?:- "?|"))?[A-Z][A-Z\d_]{1,80}=${VALUE}`,
    'dgm',
  ),
  applies: (text) => /[A-Z\d]=/.test(text),
  read: readSetting,
  hits: ['NODE_ENV=production\nPORT=8080\nSMTP_LOGIN2=«swordfish»\nDB_HOST=db7.internal'],
  misses: ['LANG=en_US.UTF-8\nSHELL=/bin/bash\nLOG_LEVEL=debug\nAWS_REGION=us-east-1\nCFLAGS=-O2'],
}

export const SECRET_FILE: Rule = {
  name: 'secret-file',
  // A name and its value, or in a list of logins each word after the first.
  pattern: new RegExp(
    String.raw`(?:^[ \t]{0,40}(?:- )?|[{,] ?(?="))"?(?:[\w./-]|(?<=/):){1,100}"?[ \t]{0,40}(?:[:=]|(?<=  ))[ \t]{0,40}${VALUE}|(?<=\S[ \t:])(?<=^[^\s#;(<].{0,200})(?:"([^"\n]{4,200})"|([^\s"<>:=]{6,200})(?!\S))`,
    'dgm',
  ),
  applies: (text, origin) => SECRET_ORIGIN.test(origin) || SECRET_CONTENT.test(text),
  read: readSetting,
  hits: ['apiVersion: v1\nkind: Secret\nmetadata:\n  name: shopdb\nstringData:\n  smtp: «swordfish»\ntype: Opaque'],
  misses: ['apiVersion: v1\nkind: ConfigMap\ndata:\n  smtp: swordfish'],
}

const PRINTS_VARIABLE = /(?:(?:echo|printf) [^\n|;&]{0,40}\$(?:env:|\{)?|printenv )(\w+)/
const ASKS_FOR_SECRET =
  /(?:^|\b(?:cat|type|auth|get|show|print|read) [^\n|;&]{0,80}?)\S*(?:secret|token(?!i[sz])|passw(?:or)?d)\S*(?<!\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|php|cs|cpp|[ch]|vue|html|css|md))(?:$|[ |])/im
const ASKS_FOR_HOME = /echo ["']?(?:~|\$\{?(?:DSH_)?HOME\b)|printenv (?:DSH_)?HOME\b/
const MAX_ANSWER_CHARS = 600

/** A value with no name beside it, which a command asked for. */
export const ANSWER: Rule = {
  name: 'answer',
  pattern: /^(?!\w+=[^=])([^\s<>]{4,400})\r?$/dgm,
  applies: (text, origin) =>
    text.length < MAX_ANSWER_CHARS &&
    !origin.includes(text) &&
    (ASKS_FOR_SECRET.test(origin) ||
      ASKS_FOR_HOME.test(origin) ||
      Boolean(meaningOf(PRINTS_VARIABLE.exec(origin)?.[1] ?? ''))),
  read(match, { origin, report }) {
    const [value, at] = firstGroup(match)
    if (ASKS_FOR_HOME.test(origin)) {
      if (/^(\/[^/]+){2,}$/.test(value)) report({ kind: 'home', value, isSure: true }, at)
      return
    }
    const isPrinted = PRINTS_VARIABLE.test(origin)
    const isAsked = isPrinted || (!isCommon(value) && !HARMLESS_VALUE.test(value) && !/[(:;]$|\w\(/.test(value))
    if (isAsked && isValue(value) && !isFilePath(value))
      report({ kind: 'password', value, isSure: isPrinted && !isOrdinary(value) }, at)
  },
  hits: ['«swordfish»'],
  misses: ['missing'],
  origin: 'cat token.txt',
}
