// Passwords that people chose, where no name introduces them.
import { PASSWORD_WORDS } from '../names.ts'
import { isPlaced, LOGIN_WORDS } from '../places.ts'
import type { Rule, Scene } from '../rule.ts'
import { around, isNameInCode, isPasswordLike, isWordsAndDigit, mayBeChosen, mayBePassword } from '../values.ts'
import { isTechnical, looksRandom, randomnessOf, wordShareOf } from '../words.ts'

const OTHER_CUES = `${PASSWORD_WORDS}|授权码|pragma key|mima|masterauth|key content|hash::|net use|argon2|sudo -S| su |pass|pw|secret|SecureS|log in|sign in| PIN| sa |"sa"|'sa'| -u | /u| /ru| /p `

/** A literal, an element's content, a few words that end a clause, or all that follows a label on its line. */
const PHRASE =
  /(?<=(?<!\w\w)["'])[^\s"',;)\]}][^"'\n]{3,99}(?=["'])|(?<=>)[^<>\n"']{4,100}(?=<\/)|(?<=(?: is| was| be| to|:) )[A-Za-z]{3,}(?: [A-Za-z]{3,}){1,7}(?=[,.]|\r?$)|(?<=^\s{0,20}|: |：| is )[^\s"'\u4e00-\u9fff]{8,64}(?=\r?$)|(?<=[码碼令](?:[:：] ?|就?[是为]))[\u4e00-\u9fff]{3,12}/gm
const TOKEN = /[\w!@#$%^&*?~+.-]{4,}/g
const REACH = 120

type Fits = (value: string, at: number) => boolean

/** Such as `urllib3`. */
const isNumberedName = (word: string) =>
  /^[a-z]+\d$/i.test(word) && !isWordsAndDigit(word) && !mayBeChosen(word.slice(0, -1))

/** Reports the words that `fit` and are no names in code, without a flag, a host or a full stop that touches them. */
function reportWords(text: string, start: number, end: number, { report }: Scene, fits: Fits) {
  for (const { 0: found, index } of text.slice(start, end).matchAll(TOKEN)) {
    const value = found
      .replace(/^-[a-zA-Z](?![a-z]*(?:-|$))/, '')
      .replace(/(?<=\d)@[a-z]+$|@(?:[a-z][\w-]*(?:\.[\w-]+)+|[\d.]{7,})$|[.?]+$/, '')
      .replace(/^\*\*(.*)\*\*$|^[a-z]+%(?=[a-z]{4})/, '$1')
    const at = start + index + found.indexOf(value)
    if (!fits(value, at)) continue
    const { before, after } = around(text, at, at + value.length)
    const isKey = /^["']?(?:\s*=|:(?!\w))/.test(after) && !/(?:pass|pw)\w* ?[!=]=+ ?["']$/i.test(before)
    const isPart =
      /^(?:\((?!String)|[[/\u00c0-\u024f]|<(?!\/)|\\[^nr]|@[a-z-]+\.[a-z]{2,4}\b(?![:/]))/.test(after) ||
      /[\\[]$|[/.][\w.-]*\/$|::$|->$/.test(before) ||
      (before.endsWith('/') && /^[a-z-]+#\d+$/.test(value))
    // A variable that holds a password is named for it. Any other word there is an object's printed value.
    const isPrinted = /\b(?:password=|pass: )$/.test(before) && /^[,) ]/.test(after) && mayBePassword(value)
    if (isKey || isPart || (!isPrinted && isNameInCode(text, at, at + value.length))) continue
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
    const isInPlace: Fits = (value, at) => isPlaced(input.slice(start, at), value, input.slice(at + value.length, end))
    for (const { 0: value, index: at } of input.slice(start, end).matchAll(PHRASE))
      if (isInPlace(value, start + at)) scene.report({ kind: 'password', value, isSure: false }, start + at)
    const fits: Fits = (word, at) =>
      (isPasswordLike(word) && (!isNumberedName(word) || /["'`]/.test(input.charAt(at + word.length)))) ||
      isInPlace(word, at)
    reportWords(input, start, end, scene, fits)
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
