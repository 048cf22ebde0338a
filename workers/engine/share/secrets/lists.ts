// Secrets in lists: `"passwords": ["…"]`, its YAML form, and a command's arguments as an array.
import type { Report } from './found.ts'
import { kindOfName } from './names.ts'
import { firstGroup, matchAt, onMatch, type Rule } from './rules.ts'
import { isListedSecret } from './values.ts'

const LIST_START =
  /(?:key|secret|token|passw(?:or)?d|credential)s?(?=["']? ?[:=] ?(?:\[|\r?\n[ \t]{0,40}- ))(?<=([\w.-]{1,60}))["']? ?[:=] ?\[?/iy
/** A tool may have put a number before each line. */
const MEMBER =
  /,?\s{0,80}(?:\d{1,7}[:\t] {0,80})?(?:"((?:[^"\\\n]|\\.){0,4096})"|'([^'\n]{0,4096})')(?!:)|\r?\n[ \t]{0,40}- ["']?([^\s"']{1,4096})["']?(?=\r?$)/dmy
const FLAG_AND_VALUE = /["'](--[\w-]{2,40})["'],\s{0,80}["']([^\s"'-][^\s"']{0,400})["']/y

/** Only a list of `passwords` is trusted with plain words: `password` lists rules, and `tokens` lists words. */
export function reportMember(name: string, value: string, report: Report, at?: number) {
  const kind = kindOfName(name.replace(/s$/i, ''))
  if (kind && isListedSecret(kind, value, /passwords$/i.test(name))) report({ kind, value }, at)
}

function findMembers(text: string, places: number[], report: Report) {
  let end = 0
  for (const at of places) {
    const [start, name = ''] = (at < end ? undefined : matchAt(LIST_START, text, at)) ?? []
    if (!start) continue
    end = at + start.length
    for (let member; (member = matchAt(MEMBER, text, end)); end += member[0].length) {
      const [value, place] = firstGroup(member)
      reportMember(name, value, report, place)
    }
  }
}

export const LISTS: Rule[] = [
  { cues: ['key', 'secret', 'token', 'passw', 'credential'], find: findMembers },
  onMatch(['"--', "'--"], FLAG_AND_VALUE, ({ 0: pair, 1: flag = '', 2: value = '', index }, report) => {
    const kind = /-(stdin|only)$|^--no-/.test(flag) ? undefined : kindOfName(flag)
    if (kind && isListedSecret(kind, value, true)) report({ kind, value }, index + pair.length - value.length - 1)
  }),
]
