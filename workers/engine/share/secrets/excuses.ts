// Why a suspect is no password. Whatever has no excuse is masked, so a gap in these lists hides a word and leaks none.
import type { Reasons } from './neighbourhood.ts'
import { isPasswordLike, isTerm } from './values.ts'
import { isWord, OF_GRAMMAR } from './words.ts'

/** A part of something longer, or a key. */
const FOR_ANYTHING: Reasons = {
  'The password rules are in ./src/«orchard2024»': /(?:\\|[/.][\w.-]*\/|::|\w->|[\w=]<)§/,
  'password = «orange»(input)': /§(?:\((?!String)|(?<!password=§)\/|[[\u00c0-\u024f]|"?'?t\b|<(?!\/)|\\[^nr])/,
  'Mail the password to «ann1988»@corp.test': /§@[a-z-]+\.[a-z]{2,4}\b(?![:/])/,
  '{ password: input, "«orange»": 1 }': /(?<!password ?[!=]= ?")§"?(?:\s*=[^=]|:(?!\w))|\w\["?§(?!", )/i,
}

/** The start of a line that has none of the marks of a sentence or of code. */
const COMMAND = String.raw`^(?!.*(?: (?:the|an?(?! -)|is|are|was|of|not|your|that|this) |, |\w[.:]$|\w\(|[{}])|\s*(?:#|//|\*|- ))`
/** A name or a flag that may lead to a password. Any other says that its value is something else. */
const OPEN_NAME = String.raw`password(?: (?:for|of) .*|[\w.]*(?:: [^=,(:]+(?= =))?)|(?:password|login)\w*\W{0,4}\{[^}]*|login|admin|root|key|value|default|with|unset|body|string|plain\w*|encrypt|new|\bp|echo -n| --`
const NAME = String.raw`\w"? ?(?:=|: ?(?=\[?"))| --?[a-z-]{2,} | -[cdfhilmnot] |(?:require|import)\(|from `

const FOR_LETTERS: Reasons = {
  // A user, a group or a recipient.
  'Log in with «alice» / $PW': /(?<!password )§"?(?:[:/%]\w| \/ )/i,
  'user: «alice», password: $PW': /(?:\b(?:user|user_?name|name)"?(?:[ =]|: ?)|[账帐用][号户]名? ?| -u ?)"?§/i,
  'Reset the password for «alice»': /(?:login as|(?<!old )password for|called|send .* to) "?§/i,
  'chown root:«staff» logs': /(?:chown|docker |git ).*:§/,
  // The last argument of a command that takes no password there, and the program that a command runs.
  'sudo passwd «alice»': /(?:(?:sudo |getent |smb)password(?: -\w)?|htpassword -[^b ]+(?: \S+)?|useradd [^<]*) §$/m,
  'kubectl get secret «shop»': /(?:(?:get|delete|describe|login) login|login (?:generic|inspect)) §$/m,
  'mysql -u root -p «shop»': /(?:mysql|psql) .* -[pw]\S* §$/im,
  '«keytool» -storepass "$1"': new RegExp(String.raw`${COMMAND}(?:(?:\W*|.*[|&;] |sudo )§ [-.\w"]|\w+=\S+ §)`, 'm'),
  // In code: the value of something else, what is looked up or logged, a name among names, and a caption.
  '<input type="password" class="«orange»">': new RegExp(`(?:${NAME})(?<!(?:${OPEN_NAME})"?[ :=]*)[ {[]{0,2}"?§`, 'i'),
  'password.on("«blur»")': /\b(?:(?:get|pop|query|find|read|has|is|on|add|to(?!Be|Eq))(?:[A-Z_]\w*)?|t|_)\("§/,
  'console.log("«orange»", password)': /\.(?:log|error|press)\("§|"§", "-*password"/,
  '("name", "password", "«nickname»", "age")': /password"(?:, | \? | : )"§"(?:, "\w+"|\]| :)/,
  '{"tags": ["new", "«orange»"], "password": 1}': /\w": \[(?:"\w+", )+"§(?<!(?:password|login)\w*": \[[^\]]*)/i,
  '<th>Password</th><th>«Nickname»</th>': /§<\/(?:th|a|button|label|h\d)>/,
  '"forgotPassword": "Passwort «vergessen»?"': /password\w*": "(?=[^"]*password)[^"]*§/i,
  // In a sentence: a thing, a place or a tool.
  'The password is kept in «Bitwarden»':
    /\b(?:the|an?|my|your|its|our|their|this|each|every|something|in|on|at|from|by|via|through|into|against) "?§(?! (?:for|as) )/i,
  'Use «zxcvbn» for password strength': /§ for (?:the )?password (?!(?:for|and|if|on|of)\b)\w/i,
  '密码存在 «Bitwarden» 里': /(?:[在于见]|(?<!输)入|[使采调]用|[转存传]到) ?"?§|§ (?:哈希|字段|管理|组件)/,
}

/** It is not handed to a command or a call. */
const FOR_TERMS: Reasons = {
  'The password goes to `«bcryptWrapper»`': /(?<! [-/][pw] |-\w*password )§(?!""|"\))|(?<!, "|:")§"/i,
}

const SMALL_WORD = `${OF_GRAMMAR.replace(/\s+/g, '|')}|[aio][nfst]|or|so|no|i|to|be|btw|does\\w*|did\\w*|won|works|\\w+ed|\\w*day`
const GIVEN = String.raw`password[^\w.]*| -\w |user\S* \S+ |(?:[^ -~]|\b(?:is|was|be|been|with|use|try)) `
const NEXT_WORD = String.raw`(?:the|an?|your)\b|(?!(?:${SMALL_WORD})\b)[a-z]\w+\b(?![.=]\w)`

/** It follows its subject or leads on to the next word, as a verb or an adjective does. */
const FOR_ENGLISH: Reasons = {
  'Never «borrow» passwords': new RegExp(String.raw`\b(?:I|we|they) §|(?<!${GIVEN})§ (?:${NEXT_WORD})`, 'i'),
}

/** The rarer a word is, the better its excuse must be. */
export const EXCUSES: [covers: (word: string) => boolean, Reasons][] = [
  [() => true, FOR_ANYTHING],
  [(word) => !isPasswordLike(word), FOR_LETTERS],
  [isTerm, FOR_TERMS],
  [isWord, FOR_ENGLISH],
]
