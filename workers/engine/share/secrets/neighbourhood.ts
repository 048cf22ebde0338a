// What makes a word a suspect. The ways to give a password are too many to list, so a word that is foreign to
// programming needs only a cue on its line. excuses.ts lists what is harmless all the same.
import { FOREIGN_PASSWORD } from './names.ts'
import { anyOf } from './rule.ts'

/** Other ways to say "password", and words for what takes one. */
const PASSWORD = `asswor|passwd|passphrase|passcode|密码|密碼|口令|授权码|恢复码|备用码|recovery code|backup code|masterauth|requirepass|securestring|key content|pragma key|wifi key|rocommunity|sudo -S|${FOREIGN_PASSWORD}`
const LOGIN = `login|logon|log in|get in |logged in|logging in|signin|sign in|sign_in|creds|credential|authenticat|unlock|encrypt|decrypt|bcrypt|argon2|cryptsetup|hash::|secret|keystore|.pfx|.p12| p12 |authorization(|kinit|sudo prompt|runas|net use|wifi|wi-fi|ssid|账号|帐号|登录|登陆|加密|解密|解压`

/** The text around one of these is looked at. Beside the last ones, a word must look like a password or stand in a slot. */
export const CUES =
  `${PASSWORD}|${LOGIN}|admin|root|postgres|pass|pw|psk|mima| PIN| su |auth|ssh|ftp|rdp|vpn|smtp|imap|ldap|user|用户|account|账户| sa |"sa"|'sa'| -u | -uroot| /u| /ru|snmp|bind|dsn|jwt|connect|mysql|crypt|apikey|api_key|LTAI|AKID|AKIA`.split(
    '|',
  )

/** Each way to say a thing is read as one word, which keeps the patterns short. */
const SYNONYMS = Object.entries({
  ' is': /(?<=\w)'s\b/g,
  '"': /(?<![\w\\])[bfnu]?['"]|(?<=\w)'(?![a-z])|[`“”「」]|\*\*/gi,
  // Any well-known user, and an e-mail address.
  root: /(?<![\w.:/])[\w.]+@[a-z][\w.]+|(?<![a-z/.-])(?:administrator|postgres|sa|pi)(?![a-z])/gi,
  password: anyOf(
    'gim',
    new RegExp(String.raw`p?assword|${PASSWORD}|(?<=\| ?)su |\bpin(?=\W*$)|(?<=\bu: ?\S+ +)p(?=:)`),
    // `pwd` is a command too, and "pass" a verb.
    /(?:(?<=[^\s"(]"?)pwd|pwd(?![;)"]| [&|]| to)|(?<=^|[^a-z]|admin|root|bind|user|db|new|set|[ -]\w\w?)(?:pw(?![.)])|psk|mima))(?![a-z])/,
    /(?<!by|com|(?:first|second|tests?) )pass(?="? ?(?:[=|\]>]|:(?! \d\d?\b))|"(?!, "\w+")|_\(|(?<=[,|_./\t-]pass|\S {2,}pass)\s*$)|getpass\.|(?<=^|^the |\b(?:my|so the|and) )pass(?= (?:is|was|for)\b)/,
    /(?<=^|[_.-]|key|store|db|(?:user|login|admin|root)\S* (?:\S+ )?)pass(?= §|(?<=-pass) \S+ §)|(?<=printf\(|cpy\()pass(?=,)/,
  ),
  login: new RegExp(
    String.raw`${LOGIN.replace(/[.(]/g, '\\$&')}|(?<![a-z]o|\bo)auth(?!or)|\b(?:ssh|s?ftp|rdp|vpn|ldap)`,
    'gi',
  ),
})

export const inPlainWords = (text: string) => SYNONYMS.reduce((plain, [word, ways]) => plain.replace(ways, word), text)

/** Patterns for the plain words around a word, with `§` in its place. Each one's key is an example, which runs as a test. */
export type Reasons = Record<string, RegExp>

/** These are enough for a word that programmers do not use. */
export const NEAR_CUE: Reasons = {
  'Ann got past the login by guessing «orange», I hear':
    /(?:password|login|\badmin\b(?! users?\b)).*§|§.*(?:password|login)/i,
  'Write this password down:\n\n  «orange»':
    /(?:password|login)(?:.*\n(?:.*\n)?.*[">]|[^]*\n\W*(?:\w+\W*[:|] ?)*)§(?:[^\w,]*$|\\+[rn]|"|<\/)/im,
  // A user's name says less, so the word must follow it closely.
  'For root it was «orange»':
    /(?:(?<![\w-])root"?,?|account \S+|connect as \S+|(?<!the )user(?:name)? (?:\w+ ){0,2}\w+|\w \/)(?: (?:it|is|was|with|using|uses|and|then))* "?>?§|§ for (?:admin|root)/i,
}

/** The text says so in as many words. A rare word here is a sure hit. */
export const STATED: Reasons = {
  'The password is «swordfish».':
    /(?:password"?(?:(?: (?:for|of) [^:,]{1,40}?)? (?:is|was) | ?[:=：|] ?|\S{0,3}[是为成] ?)|(?:^\s*|\w|-)password\s+)"?§(?:[",;.)]|$| ?[^ -~]| \w+=| [-|])/im,
}

/** Where any word is a suspect, also one such as `cookie`. */
export const SLOTS: Reasons = {
  ...STATED,
  // It stands by itself in a line about a password: no other word of its phrase comes before or after it.
  'The password for the demo was «cookie»':
    /(?:password(?=.*§)(?:.*(?:\b(?:is|was|be|been|to|as|with|try|use|type|like|just|still|now)|[^\w\s.,*]))?|^(?=.*§.*password)(?:.*(?:\b(?:try|use|put|typed?|enter|echo)|[^\w\s.,*]))?) ?"?§(?:"|[,.;)]? ?(?:$|[^ -~]|[|(>-]|(?:and|but|for|if|on|now|is|as|when|last|\w+day|does\w*|did\w*)\b)|[,.] )/im,
  // The second of a pair.
  'The preview takes admin / «cookie»':
    /(?:(?<![\w/.-])(?:admin|root)|(?:\buser(?:name)?:? |用户名? ?| -[ua] |(?:btoa|base64\w*)\(|login(?:.{0,30} (?:is|are|as|with)|\S{0,2}[:=：])? ?)"?\b[\w.@-]+)"?(?: ?[/:%] ?|,(?! )| 和 )"?§|\w:§@|login.* (?:with|using) "?§"?\W*$/i,
  // The last literal of a call about a login, or one that follows a user's name.
  'ftp.open(host, name, "«cookie»")':
    /(?:password|login).*[(,] ?"§"\)|password[^]*\n.*\b(?:send|write)\w*[ (]"§|(?:(?:login|smtp|imap|(?:create|add|new )_?user|userManager|account values|bind_|connect|jwt)[\w.]*(?: =)? ?[([{][^;]*|\buser(?:name)?|admin"|root"|dsn,.*|"(?:mysql|smtp|imap)[^;]*"\w+"),\s*(?:\w+\()?"§(?!", "\S*\d)|admin"? ?[:=] ?"§/i,
  // The flag for a password, in a command that names a user.
  'dbtool -u ann -p «cookie»':
    /(?: [-/]r?[uln][ :]|login|user|crypt).* [-/]r?[pw][ :]"?§(?<!login -p §)| -uroot -p§|-\w*password §/i,
}
