// Passwords that people chose, where no name introduces them.
import { EXCUSES } from '../excuses.ts'
import { CUES, inPlainWords, NEAR_CUE, type Reasons, SLOTS, STATED } from '../neighbourhood.ts'
import { anyOf, type Rule, type Scene } from '../rule.ts'
import { around, isNameInCode, isPasswordLike, mayBePassword } from '../values.ts'
import { isOrdinary, isWord, isWorkWord, looksRandom, piecesOf, randomnessOf, wordShareOf } from '../words.ts'

/** A literal, an element's content, a few words that end a clause, or all that follows a label on its line. */
const PHRASE = anyOf(
  'gm',
  /(?<=(?<!\w\w)["'])[^\s"',;)\]}][^"'\n]{3,99}(?=["'])|(?<=>)[^<>\n"']{4,100}(?=<\/)/,
  /(?<=(?: is| was| be| to|:) )(?!the )[A-Za-z]{3,}(?: [A-Za-z]{3,}){1,7}(?=[,.]|\r?$)/,
  /(?<=^\s{0,20}|: |：| is )[^\s"'\u4e00-\u9fff]{8,64}(?<!\.)(?=\r?$)|(?<=[码碼令](?:[:：] ?|就?[是为]))[\u4e00-\u9fff]{3,12}/,
)
const TOKEN = /(?<!\\(?=[nrt]))[\w!@#$%^&*?~+.-]{4,}/g
const REACH = 120
/** An object's printed value, or a sentence that names a function. A variable for a password is named for it. */
const NO_CODE = /\b(?:password=|pass: )§[,) ]|(?:\b(?:the|my) password|密码)[^()]*§/i

/** Each word with its place, without a flag, a host or a full stop that touches it. */
function* wordsIn(text: string): Generator<[word: string, at: number]> {
  for (const { 0: found, index } of text.matchAll(TOKEN)) {
    const word = found
      .replace(/^-[a-zA-Z](?![a-z]*(?:-|$))/, '')
      .replace(/(?<=\d)@[a-z]+$|@(?:[a-z][\w-]*(?:\.[\w-]+)+|[\d.]{7,})$|[.?]+$/, '')
      .replace(/^\*\*(.*)\*\*$|^[a-z]+%(?=[a-z]{4})/, '$1')
    yield [word, index + found.indexOf(word)]
  }
}

/** Reports a word in `text`, which starts at `start`, if it is under suspicion and has no excuse. */
function judge(text: string, start: number, [value, at]: [string, number], isSuspect: boolean, { report }: Scene) {
  const marked = `${text.slice(0, at)}§${text.slice(at + value.length)}`
  if (isNameInCode(text, at, at + value.length) && !NO_CODE.test(marked)) return
  const plain = inPlainWords(marked)
  const holds = (reasons: Reasons) => Object.values(reasons).some((pattern) => pattern.test(plain))
  if (!isSuspect && !holds(SLOTS) && (isWorkWord(value) || !holds(NEAR_CUE))) return
  if (EXCUSES.some(([covers, excuses]) => covers(value) && holds(excuses))) return
  const isSure = !isOrdinary(value) && /^[ -~]+$/.test(value) && !isWorkWord(value) && holds(STATED)
  const isRandom = !isSure && value.length >= 16 && looksRandom(value)
  report({ kind: isRandom ? 'random' : 'password', value, isSure }, start + at)
}

export const BESIDE_LOGIN: Rule = {
  name: 'beside-a-login',
  cues: CUES,
  // It starts a word, and not in a path. After a short line, or one that leads on, the next ones count too.
  pattern:
    /(?:(?<![a-z])|(?![a-z])|(?=pass|assw|pwd?\b|crypt|admin|login|(?<!m)unlock))(?![\w+/]{64}|(?<=[A-Z]{2})(?!PASS|ASSW|PWD|USER)[A-Z]|(?<=[/\\]p?)\w+[/\\](?!i\b)|[Aa]uthor(?!i)|[Pp]ass[aei]|(?<=^\s{0,40})pass$|[Pp][Ww][^dD\W_]|[Bb]ind[ei]|crypto)(?=((?:(?:.{0,24}|.{0,120}(?:[:：,([\\?？]|(?<=^.{0,40})))\s{0,40}\n){0,2}(?:[ \t*-]{0,9}\S{4,24}\r?\n){0,20}.{0,120}\S{0,64})).{0,120}/my,
  read({ 1: rest = '', index, input }, scene) {
    const before = around(input, index, index, REACH).before.replace(/^(?=.{120})\S*/, '')
    const [text, start] = [before + rest, index - before.length]
    const phrases = Array.from(text.matchAll(PHRASE), (phrase): [string, number] => [phrase[0], phrase.index])
    for (const word of [...phrases, ...wordsIn(text)]) {
      const looksThePart = isPasswordLike(word[0]) && !/^[a-z]+\d$/.test(word[0])
      if (looksThePart || mayBePassword(word[0])) judge(text, start, word, looksThePart, scene)
    }
  },
  // Each reason and each excuse has an example of its own.
  hits: [
    "connect(url, 'deploy', '«hunter22»')",
    '用«4829»作为数据库密码',
    'Recovery codes:\n«a45d1-8ceb7»\n«daf45-971b1»',
  ],
  misses: ['The admin password is hashed with sha256, sent as newPassword2.', 'auth=("user", "password")'],
}

/** Words and a number or a sign. Nothing else is often written so. */
const MADE_UP_SHAPE =
  /^[a-z]{3,16}\d{4,11}$|^[a-z]{5,16}\d{3}$|^[A-Z][a-z]{3,}(?:[A-Z][a-z]+)?[_.]?\d{3,}[a-z]?$|^[A-Za-z]{2,}[!@#$%&*]{1,2}\d{3,}\W?$|^(?=.*[A-Z])(?=.*[a-z]).*\d[!@#$*]+$|^[A-Z][a-z]+\d+[A-Za-z]+\d*[!@#$]$/
/** Names in code have these shapes too. */
const MADE_UP_OR_NAME =
  /^[A-Za-z][a-z]{6,}(?!16|32|64)\d\d$|^(?!\D+(?:32|64)[A-Za-z]*$)(?=.*[\d!@$&*])[A-Z][a-z]{2,}(?:[\d_.!@$&*-]{0,4}[A-Z][a-z]+)+[_.-]?\d*[!@#$]?$/
/** A size, or the short hash of a commit. */
const NOT_MADE_UP = /[a-z](?:128|192|224|256|360|384|512|768|1024|2048|4096|25519)$|^[\da-f]+$|%\d$/

/** A word that programmers do not use. */
const isForeignWord = (piece: string) => !isWorkWord(piece) && (piece.length > 5 || (piece.length > 2 && isWord(piece)))

function looksMadeUp(word: string) {
  if (word.length < 7 || NOT_MADE_UP.test(word)) return false
  if (MADE_UP_OR_NAME.test(word) && piecesOf(word).some(isForeignWord)) return true
  const isMixed = [/[a-z]/, /[A-Z]/, /\d/, /\w[!@#%&]+\w/].every((sort) => sort.test(word))
  const hasShape = MADE_UP_SHAPE.test(word) || (isMixed && !/\.|\*\*|\^\d|\*\w+\*|@\d\d?$/.test(word))
  return hasShape && isPasswordLike(word)
}

const NO_JUMBLE =
  /^[\w.~+-]*(?:%[\dA-F]{2}[\w.~+-]*)+$|%\d*[sd].*%\d*[sd]|\{[a-z_.,!]+\}|\.[a-z]{2,4}#|#[a-z_]{5}|\w-\w.*\]|:\/\/|@[\w-]+\.[a-z]{2,}|&[a-z]{2,}=|^@[a-z-]+\/|&(?:amp|nbsp)|%[\da-f]{2}%[\da-f]{2}|%[23][\dA-F].*%[23][\dA-F]|&#x?\d|\$[a-z]{4}|\+sha\d|&&.*&&|\*\*\d|,.*,.*,|[a-z]{4}[([]|[a-z]{3}\.[A-Za-z]{3}|\w_\w+_|0x\w|\\x\w\w\\x/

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
    /(?:[!@#$%^&*](?<=\S.)|\d(?<=[a-z][_.-]?\d)(?<=[A-Z][a-z]{1,20}[_.-]?\d|[a-z]{3}\d(?=\d))(?![\w+/]{64}))(?<=(["']?)([^\s"']{1,128}))[^\s"']{0,128}/g,
  read({ 0: tail, 1: quote, 2: head = '', index, input }, scene): void {
    const end = index + tail.length
    const run = head + tail.slice(1)
    const value = quote ? run : run.replace(/^[\w.-]+[:=](?!\/\/)/, '')
    const isWhole = quote ? input[end] === quote : /^[^,;{][\r\n]?$/.test(input.slice(end - 1, end + 1))
    if (/\w\/[\w-]+#\d/.test(run)) return
    if (isWhole && isJumbled(value)) return scene.report({ kind: 'random', value, isSure: false }, end - value.length)
    for (const [word, offset] of wordsIn(run)) {
      if (!looksMadeUp(word) && !isJumbled(word)) continue
      const at = end - run.length + offset
      const { before, after } = around(input, at, at + word.length)
      judge(before + word + after, at - before.length, [word, before.length], true, scene)
    }
  },
  hits: [
    'now «Maple_345x» it is',
    'try «Falconxyz@2024» instead',
    'deploy «Prodabcd1234»',
    "define('NONCE', '«k8#L(w3;Vn7]Rt2!Yx,9Bc4M»');",
  ],
  misses: ['npm i react@18 vue@3.4.0', 'mail bob1988@corp.test', 'Windows1252, app.ts#L120', '"^[a-z0-9]+@[A-Z]+$"'],
}
