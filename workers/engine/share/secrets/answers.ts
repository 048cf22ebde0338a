// A value with neither a shape nor a name beside it, which a command asked for: `echo $DB_PASSWORD`, `cat token.txt`.
import { kindOfName } from './assignments.ts'
import { looksRandom, type Report } from './found.ts'

const PRINTED_VARIABLE = /(?:(?:echo|printf|print) [^\n|;&]{0,40}\$(?:env:|\{)?|printenv )(\w+)/g
const ASKS_FOR_SECRET =
  /(?:\bcat|\btype|auth|get|show|print|"(?:file_)?path":)[^\n|;&]{0,80}(key|secret|token|passw(?:or)?d)/i
const ASKS_FOR_HOME = /echo \\?["']?(?:~|\$\{?HOME\b)|printenv HOME\b/
const MAX_LINES = 12
/** Alone on its line, after the number that a reading tool may give it. */
const LONE_WORD = /^(?:\d+: )?([^\s<>]{6,400})\r?$/gm
const PATH_OR_FILE = /^[~./]|^[A-Za-z]:\\|:\/\/|\.[a-z]{1,5}(:\d+)?$/

/** `command` is a call's arguments, as JSON. */
export function findAnswers(command: string, output: string, report: Report) {
  if (output.split('\n', MAX_LINES + 1).length > MAX_LINES) return
  const words = Array.from(output.matchAll(LONE_WORD), ([, word = '']) => word)
  if (words.length === 0) return
  if (ASKS_FOR_HOME.test(command))
    for (const value of words) if (/^(\/[^/]+){2,}$/.test(value)) report({ kind: 'home', value })

  const printed = Array.from(command.matchAll(PRINTED_VARIABLE), ([, name = '']) => kindOfName(name)).find(Boolean)
  const kind = printed ?? (ASKS_FOR_SECRET.test(command) && words.length === 1 ? 'token' : undefined)
  for (const value of words) {
    if (kind && !PATH_OR_FILE.test(value) && !/^\w+=[^=]/.test(value) && (printed ?? looksRandom(value)))
      report({ kind, value })
  }
}
