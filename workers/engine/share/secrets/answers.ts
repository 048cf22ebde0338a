// A value with neither a shape nor a name beside it, which a command asked for: `echo $DB_PASSWORD`, `cat token.txt`.
import { looksRandom, type Report } from './found.ts'
import { kindOfName } from './names.ts'
import { ALONE } from './short-values.ts'
import { kindOfPair } from './values.ts'

const PRINTED_VARIABLE = /(?:(?:echo|printf|print) [^\n|;&]{0,40}\$(?:env:|\{)?|printenv )(\w+)/g
const ASKS_FOR_SECRET =
  /(?:\bcat|\btype|auth|get|show|print|"(?:file_)?path":)[^\n|;&]{0,80}(key|secret|token|passw(?:or)?d)/i
const ASKS_FOR_HOME = /echo \\?["']?(?:~|\$\{?HOME\b)|printenv HOME\b/
const MAX_LINES = 12
const SHORTEST = 6
/** Alone on its line, after the number that a reading tool may give it. */
const LONE_WORD = /^(?:\d+: )?([^\s<>]{1,400})\r?$/gm
const PATH_OR_FILE = /^[~./]|^[A-Za-z]:\\|:\/\/|\.[a-z]{1,5}(:\d+)?$/

/** `command` is a call's arguments, as JSON. */
export function findAnswers(command: string, output: string, report: Report) {
  if (output.split('\n', MAX_LINES + 1).length > MAX_LINES) return
  const words = Array.from(output.matchAll(LONE_WORD), ([, word = '']) => word)
  if (words.length === 0) return
  if (ASKS_FOR_HOME.test(command))
    for (const value of words) if (/^(\/[^/]+){2,}$/.test(value)) report({ kind: 'home', value })

  const variables = Array.from(command.matchAll(PRINTED_VARIABLE), ([, name = '']) => name)
  const named = variables.map(kindOfName).find(Boolean)
  const isAsked = ASKS_FOR_SECRET.test(command) && words.filter(({ length }) => length >= SHORTEST).length === 1
  for (const value of words) {
    if (PATH_OR_FILE.test(value) || /^\w+=[^=]/.test(value)) continue
    const paired = variables.map((name) => kindOfPair(name, value, false)).find(Boolean)
    const kind =
      paired ?? (value.length < SHORTEST ? undefined : (named ?? (isAsked && looksRandom(value) ? 'token' : undefined)))
    if (kind) report({ kind, value, frame: ALONE })
  }
}
