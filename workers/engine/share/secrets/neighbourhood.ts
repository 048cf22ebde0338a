// What makes a word a suspect. The ways to give a password are too many to list, so a word that programmers do not use
// needs only a cue on its line. excuses.ts lists what is harmless all the same.
import { patternOf } from '../../api/search.ts'
import { FOREIGN_PASSWORD } from './names.ts'
import { anyOf } from './rule.ts'

const listOf = (words: string) => words.split(/\|(?:\n {2})?/)
const oneOf = (words: string[]) => new RegExp(words.map((word) => patternOf(word)).join('|'))

const PASSWORD = listOf(`assword|passwd|passphrase|passcode|recovery code|backup code|masterauth|requirepass|sudo -S|
  securestring|key content|pragma key|wifi key|rocommunity|密码|密碼|口令|授权码|恢复码|备用码|${FOREIGN_PASSWORD}`)
/** What takes a password. */
const LOGIN = listOf(`login|logon|log in|logged in|logging in|get in |signin|sign in|sign_in|creds|credential|secret|
  authenticat|authorization(|unlock|encrypt|decrypt|bcrypt|argon2|cryptsetup|hash::|keystore|.pfx|.p12| p12 |kinit|runas|
  sudo prompt|sudo ask|net use|wifi|wi-fi|ssid|账号|帐号|账密|登录|登陆|加密|解密|解压`)
/** These have other uses too. Beside one, a word must look like a password, or a pattern below must ask for it. */
const HINTS =
  listOf(`pass|pw|psk|mima| PIN| su |auth|ssh|ftp|rdp|vpn|ldap|smtp|imap|snmp|bind|dsn|jwt|connect|mysql|crypt|
  user|用户|account|账户|admin|root|postgres| sa |"sa"|'sa'| -u | -uroot| /u| /ru|apikeys|api_keys|LTAI|AKID|AKIA`)
export const CUES = [...PASSWORD, ...LOGIN, ...HINTS]

/** Each way to say a thing is read as one word, which keeps the patterns short. */
const SYNONYMS = Object.entries({
  ' is': /(?<=\w)'s\b/g,
  '"': /(?<![\w\\])[bfnu]?['"]|(?<=\w)'(?![a-z])|[`“”「」]|\*\*/gi,
  // Any well-known user, and an e-mail address.
  root: /(?<![\w.:/])[\w.]+@[a-z][\w.]+|(?<![a-z/.-])(?:administrator|postgres|sa|pi)(?![a-z])/gi,
  password: anyOf(
    'gim',
    oneOf(['password', ...PASSWORD]),
    /(?<=\| ?)su |\bpin(?=\W*$)|(?<=\bu: ?\S+ +)p(?=:)|getpass\./,
    /(?<=^|[^a-z]|admin|root|bind|user|db|new|set|[ -]\w\w?)(?:pw(?![.)])|psk|mima)(?![a-z])/,
    // `pwd` is a command too. "Pass" is a verb, unless it is a field, a flag or the subject of a sentence.
    /(?:(?<=[^\s"(]"?)pwd|pwd(?![;)"]| [&|]| to))(?![a-z])/,
    /(?<!by|com|(?:first|second|tests?) )pass(?="? ?(?:[=|\]>]|:(?! \d\d?\b))|"(?!, "\w+")|_\()/,
    /(?<=[,|_./\t-]|\S {2,})pass(?=\s*$)|(?<=printf\(|cpy\()pass(?=,)|(?<=-)pass(?= \S+ §)/,
    /(?<=^|[_.-]|[:>] |key|store|db|(?:user|login|admin|root)\S* (?:\S+ )?)pass(?= "?§)/,
    /(?<=^|^the |\b(?:my|so the|and) )pass(?= (?:is|was|for)\b)/,
  ),
  login: anyOf('gi', oneOf(LOGIN), /(?<![a-z]o|\bo)auth(?!or)|\b(?:ssh|s?ftp|rdp|vpn|ldap)/),
})

export const inPlainWords = (text: string) => SYNONYMS.reduce((plain, [word, ways]) => plain.replace(ways, word), text)

/** Patterns for the plain words around a word, with `§` in its place. Each key is an example, and runs as a test. */
export type Reasons = Record<string, RegExp>

/** These are enough for a word that programmers do not use. A user's name says little, so it must be close. */
export const NEAR_CUE: Reasons = {
  'Ann got past the login by guessing «orange»': /(?:password|login|\badmin\b(?! user)).*§|§.*(?:password|login)/i,
  'Write this password down:\n\n  «orange»': /(?:password|login)[^]*\n\W*(?:\w+\W*[:|] ?)*§[^\w,]*$/im,
  'expect "Password:"\nsend "«orange»\\r"': /(?:password|login).*\n(?:.*\n)?.*[">]§(?:\\+[rn]|"|<\/)/i,
  'For root it was «orange»': /(?<![\w-])root"?,?(?: (?:it|is|was|with|using|uses|and|和))* "?§|§ for (?:admin|root)/i,
  'dbtool add_user app «orange»': /(?:account|connect as|(?<!the )user(?:name)?) (?:\S+ ){1,3}"?>?§/i,
  'connect with app / «orange»': /\w \/ "?§/,
}

/** The text says so in as many words. A rare word here is a sure hit. */
export const STATED: Reasons = {
  'The password for db is «swordfish».': /password(?: (?:for|of) [^:,]{1,40})? (?:is|was) "?§(?:[",;.)]|$)/im,
  'Hi, 密码是«swordfish»，谢谢': /password"?(?: ?[:=：|]|\S{0,3}[是为成]) ?"?§(?:[",;.)]|$| ?[^ -~]| \w+=| \|)/im,
  'rootpw «swordfish»': /(?:^\s*|\w|-)password\s+"?§(?:"|$| -)/im,
}

/** Before and after a word that stands by itself, and is no part of a longer phrase. */
const LEAD = String.raw`(?:\b(?:is|was|be|been|to|as|with|try|use|put|typed?|enter|echo|like|just|still|now)|[^\w\s.,*])`
const END = String.raw`(?:"|[,.?] |[,.;)]? ?(?:$|[^ -~]|[|(<>-]|(?:and|but|or|for|if|on|now|is|as|when|\w+day|does\w*)\b))`

/** Here even a word that programmers use is a suspect. */
export const SLOTS: Reasons = {
  ...STATED,
  'The password for the demo might be «cookie»': new RegExp(`password(?:.*${LEAD})? ?"?§${END}`, 'im'),
  'Try «cookie» for the password': new RegExp(`(?:^|${LEAD}) ?"?§(?=${END}).*password`, 'im'),
  'Log in as ann with «cookie»': /login.* (?:with|using) "?§\W*?$/im,
  // The second of a pair.
  'The preview takes admin / «cookie»': /(?<![a-z/.-])(?:admin|root)"?(?: ?[/:%] ?|,(?! )| ?= ?")"?§|\w:§@/i,
  'The login is ann/«cookie»': /login(?:.{0,30} (?:is|are|as|with)|\S{0,2}[:=：])? ?"?\b[\w.@-]+"? ?[/:] ?"?§/i,
  'lftp -u ann,«cookie»': /(?:\buser(?:name)?:? |用户名? ?| -[ua] |(?:btoa|base64\w*)\()"?[\w.@-]+(?: ?[/:%] ?|,)§/i,
  // A later argument of a call or a command.
  'checkPassword(hash, "«cookie»")': /(?:password|login).*[(,] ?"§"\)/i,
  'db.connect(host, name, "«cookie»", 5)':
    /(?:login|smtp|imap|(?:create|add|new )_?user|userManager|account values|bind_|connect|jwt)[\w.]*(?: =)? ?[([{][^;]*,\s*(?:\w+\()?"§(?!", "\S*\d)/i,
  'open(url, "root", "«cookie»")': /(?:\buser(?:name)?|admin"|root"|dsn,.*|"(?:mysql|smtp|imap)\b.*"\w+"),\s*"§/i,
  'dbtool -u ann -p «cookie»': /(?: [-/]r?[uln][ :]|login|user|crypt).* [-/]r?[pw][ :]"?§(?<!login -p §)/i,
  'dbtool --password «cookie» start': /[-/]\w*password[ =:]"?§| -uroot -p§/i,
  'dbtool set-password ann «cookie»':
    /^(?:sudo )?[a-z][\w-]+ (?!(?:.* )?-[\w-]*password |.*\|)(?=.*password|(?:.* )?user )(?:[^\s,]+ ){1,5}§(?: [#/-]|$)/m,
  'htpasswd -b users ann «cookie»': /^\w+password\w* (?:\S+ ){1,4}§$/m,
  '127.0.0.1:6379> AUTH «cookie»': /> login §$|^user(?:name)? \S+ login §$/m,
  // The first argument, and what answers a prompt.
  'bcrypt.hash("«cookie»", 10)': /(?:password\w* |login\.(?:hash|compare)\w*\()"§"/i,
  'Password:\n«cookie»': /password\w*[:：]\s*\n[ -]*§$|password.*\n.*\bsend\w*\W+§/im,
  'Sign in with ann and «cookie»': /login\w*.{0,30}(?:with|using|are|is|:) [\w.@-]+(?: and|,) "?§\W*$/im,
}
