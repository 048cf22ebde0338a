// Why a suspect is no password. Whatever has no excuse is masked, so a gap in these lists hides a word and leaks none.
import type { Reasons } from './neighbourhood.ts'
import { isPasswordLike, isTerm } from './values.ts'
import { isWord, OF_GRAMMAR } from './words.ts'

/** The start of a line that has none of the marks of a sentence or of code. */
const COMMAND = String.raw`^(?!.*(?: (?:the|an?(?! -)|is|are|was|of|not|your|that|this) |, |\w[.:]$|\w\(|[{}])|\s*(?:#|//|\*|- ))`

const FOR_ANYTHING: Reasons = {
  // A part of a path, of an address, of a tag or of a longer word.
  'The password rules are in src/orchard2024/rules':
    /(?:\\|[/.][\w.-]*\/|::|\w->|[\w=]<)§|§(?:\((?!String)|(?<!password=§)\/|[[\u00c0-\u024f]|"?'?t\b|<(?!\/)|\\[^nr]|@[a-z-]+\.[a-z]{2,4}\b(?![:/]))/,
  // A key, and not its value.
  '{ password: input, "orange": 1 }': /(?<!password ?[!=]= ?")§"?(?:\s*=[^=]|:(?!\w))|\w\["?§(?!", )/i,
}

const FOR_LETTERS: Reasons = {
  // A user, a group or a recipient.
  'Reset the password for alice':
    /(?<!password )§"?(?:[:/%]\w| \/ )|(?:\b(?:user|user_?name|name)"?(?:[ =]|: ?)|(?:login as|(?<!old )password for|called|send .* to) |[账帐用][号户]名? ?| -u ?|(?:chown|docker |git ).*:)"?§/i,
  // The last argument of a command that asks for the password.
  'sudo passwd alice':
    /(?:(?:sudo |getent |smb)password(?: -\w)?|htpassword -[^b ]+(?: \S+)?|login login|login (?:generic|inspect)|(?:get|delete|describe) login|useradd [^<]*|(?:mysql|psql) .* -[pw]\S*) §$/im,
  // The program that a command runs.
  'keytool -list -storepass "$1"': new RegExp(
    String.raw`${COMMAND}(?:\W*|.*[|&;] |sudo |\w+=\S+ )§(?: [-.\w"]|(?<==\S+ §))`,
    'm',
  ),
  // The value of a name or a flag that says something else.
  '<input type="password" class="orange">':
    /(?:\w"? ?(?:=|: ?(?=\[?"))| --?[a-z-]{2,} | -[cdfhilmnot] |(?:require|import)\(|from )(?<!(?:password(?: (?:for|of) .*|[\w.]*)|login|admin|root|login\w*(?: =)? ?\{.*|key|value|default|with|unset|body|string|plain\w*|encrypt|new|\bp|echo -n| --)"?[ :=]*)[ {[]{0,2}"?§/i,
  // What is looked up, listened for or logged, a name in a list of names, and a caption.
  'passwordInput.addEventListener("blur", check)':
    /(?:\b(?:get|pop|query|find|read|has|is|on|add|to(?!Be|Eq))(?:[A-Z_]\w*)?|\.(?:log|error|press)|\bt|\b_)\("§|password"(?:, | \? | : )"§"(?:, "\w+"|\]| :)|"§", "-*password"|\w": \[(?:"\w+", )+"§(?<!(?:password|login)\w*": \[[^\]]*)|§<\/(?:th|a|button|label|h\d)>|[Pp]assword\w*": "(?=[^"]*password)[^"]*§/,
  // A thing, a place or a tool that the sentence speaks of.
  'The password is kept in Bitwarden':
    /(?:\b(?:the|an?|my|your|its|our|their|this|each|every|something|in|on|at|from|by|via|through|into|against) |(?:[在入于见]|[使采调]用|[转存传]到) ?)(?<!输入 ?|login )"?§(?! (?:for|as) )|§ (?:for (?:the )?password (?!(?:for|and|if|on|of)\b)\w|加密|哈希|字段|管理|组件)/i,
}

const SMALL_WORD = `${OF_GRAMMAR.replace(/\s+/g, '|')}|[aio][nfst]|or|so|no|i|to|be|btw|does\\w*|did\\w*|won|works|\\w*day`

const FOR_TERMS: Reasons = {
  // It is not handed to a command or a call.
  'The password is checked by `authMiddleware`': /(?<! [-/][pw] |-\w*password )§(?!""|"\))|(?<!, "|:")§"/i,
}

const FOR_ENGLISH: Reasons = {
  // It leads on to the next word, as a verb or an adjective does.
  'We rotate passwords monthly': new RegExp(
    String.raw`\b(?:I|we|they) §|(?<!password[^\w.]*| -\w |user\S* \S+ |(?:[^ -~]|\b(?:is|was|be|been|with|use|try)) )§ (?:the\b|an?\b|your\b|(?!(?:${SMALL_WORD})\b)[a-z]\w+\b(?![.=]\w))`,
    'i',
  ),
}

/** The rarer a word is, the better its excuse must be. */
export const EXCUSES: [covers: (word: string) => boolean, Reasons][] = [
  [() => true, FOR_ANYTHING],
  [(word) => !isPasswordLike(word), FOR_LETTERS],
  [isTerm, FOR_TERMS],
  [isWord, FOR_ENGLISH],
]
