// Cookies of any name: in headers, in curl's flags, in code, in a cookie jar and in a browser's export.
import { looksRandom, type Report } from './found.ts'
import { firstGroup, onMatch, type Rule } from './rules.ts'
import { isValue } from './values.ts'

const PAIR = /(?<!; ?(?:domain|path|expires|max-age))="?((?:(?!\\[rn])[^\s;]){8,})/gi
const MEMBER = /["']: ?["']([^\s"']{8,})/g

/** A setting such as `theme=dark` is no secret. */
function reportValue(value: string, report: Report) {
  if (isValue(value) && (looksRandom(value) || value.length >= 12)) report({ kind: 'token', value })
}

const eachOf = (pattern: RegExp) => (match: RegExpExecArray, report: Report) => {
  for (const [, value = ''] of firstGroup(match)[0].matchAll(pattern)) reportValue(value, report)
}
const itsValue = (match: RegExpExecArray, report: Report) => reportValue(firstGroup(match)[0], report)

export const COOKIES: Rule[] = [
  onMatch(
    ['cookie'],
    /cookies?["'\]]{0,2}(?: ?[:=,]| ) {0,9}\[?["'`]?(?=[\w.-]{1,100}=)((?:="|[^\n"'`]){8,8000})|cookie["']?: ?["']?([^\n"']{8,8000})/iy,
    eachOf(PAIR),
  ),
  onMatch(['cookies'], /cookies["']? ?[:=] ?\{([^{}]{8,8000})/iy, eachOf(MEMBER)),
  onMatch(
    [' -b', '\t-b'],
    /\s-b(?<=curl[^]{0,2000}) ?(?:'([^'\n]{8,8000})|"([^"\n]{8,8000})|([^\s"']{8,8000}))/y,
    eachOf(PAIR),
  ),
  onMatch(['\tTRUE\t', '\tFALSE\t'], /\t(?:TRUE|FALSE)\t\d{1,12}\t\S{1,200}\t(\S{8,4096})/y, itsValue),
  onMatch(
    ['"value"'],
    /"value": ?"([^\s"]{8,4096})",\s{0,40}"(?:domain|httpOnly)"|"value"(?<="(?:httpOnly|sameSite)"[^{}]{1,300}): ?"([^\s"]{8,4096})"/y,
    itsValue,
  ),
]
