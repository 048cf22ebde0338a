// Secrets in lists: `"passwords": ["…"]`, its YAML form, and a command's arguments as an array.
import { isListedSecret, kindOfName } from './assignments.ts'
import type { Report } from './found.ts'

const LIST_START =
  /(?:key|secret|token|passw(?:or)?d|credential)s?(?=["']? ?[:=] ?(?:\[|\r?\n[ \t]{0,40}- ))(?<=([\w.-]{1,60}))["']? ?[:=] ?\[?/gi
/** A tool may have put a number before each line. */
const MEMBER =
  /,?\s{0,80}(?:\d{1,7}[:\t] {0,80})?(?:"((?:[^"\\\n]|\\.){0,4096})"|'([^'\n]{0,4096})')(?!:)|\r?\n[ \t]{0,40}- ["']?([^\s"']{1,4096})["']?(?=\r?$)/my
const FLAG_AND_VALUE = /["'](--[\w-]{2,40})["'],\s{0,80}["']([^\s"'-][^\s"']{0,400})["']/g

/** Only a list of `passwords` is trusted with plain words: `password` lists rules, and `tokens` lists words. */
export function reportMember(name: string, value: string, report: Report) {
  const kind = kindOfName(name.replace(/s$/i, ''))
  if (kind && isListedSecret(kind, value, /passwords$/i.test(name))) report({ kind, value })
}

export function findInLists(text: string, report: Report) {
  let listEnd = 0
  for (const { 0: start, 1: name = '', index } of text.matchAll(LIST_START)) {
    if (index < listEnd) continue
    MEMBER.lastIndex = index + start.length
    for (let member; (member = MEMBER.exec(text)); listEnd = MEMBER.lastIndex)
      reportMember(name, member.slice(1).find(Boolean) ?? '', report)
  }
  for (const [, flag = '', value = ''] of text.matchAll(FLAG_AND_VALUE)) {
    const kind = /-(stdin|only)$|^--no-/.test(flag) ? undefined : kindOfName(flag)
    if (kind && isListedSecret(kind, value, true)) report({ kind, value })
  }
}
