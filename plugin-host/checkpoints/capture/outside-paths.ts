// The paths outside the workspace that a script can reach with the words that it has.
import { homedir } from 'node:os'
import { dirname, isAbsolute, resolve } from 'node:path'
import { list } from './read-entry.ts'
import { statsOrNothing } from './stamps.ts'
import { absoluteOf } from './unscanned.ts'

const MOST_PATHS = 100

const WHOLE_PATH = /(?<=["'`])(?:~|\$HOME|\.\.)?\/[^"'`\n]+|(?<=[\s=<>(])(?:~|\$HOME|\.\.)?\/[^\s"'`;|&<>()]+/g
const VARIABLE = /\b[A-Z][A-Z\d_]{2,}\b/g
const HOME_FOLDER = /home(dir)?\(|Dir\.home|["']~["']/i
const FOLDER_ABOVE = /["']\.\.["']|\.parent\b|\.parents\[|dirname\(\S*dirname\(/
/** A name between quotes or slashes, as in `join(home, 'Downloads')` and `$INBOX/report.csv`. */
const PIECE = /(?<=["'`/])[^"'`/\n]{1,200}(?=["'`/])|(?<=\/)[^\s"'`/;|&<>()]+/g

/** Where the script may start a path that it puts together: a variable of the environment, home, the folder above. */
function startsIn(script: string, directory: string) {
  const values = [...new Set(script.match(VARIABLE))].map((name) => process.env[name] ?? '')
  return [
    ...values.filter((value) => isAbsolute(value)),
    ...(HOME_FOLDER.test(script) ? [homedir()] : []),
    ...(FOLDER_ABOVE.test(script) ? [dirname(directory)] : []),
  ]
}

/** Those that exist. They are spelled out whole, or in pieces that lead down from a known start. */
export function outsidePathsIn(script: string, directory: string) {
  const whole = [...new Set(script.match(WHOLE_PATH))].slice(0, MOST_PATHS).map((path) => absoluteOf(path, directory))
  const exists = (path: string) => statsOrNothing(path.replace(/[^/]*[*?[{].*/s, ''))
  const joined = new Set(startsIn(script, directory).filter(exists))
  const pieces = new Set(joined.size > 0 ? script.match(PIECE) : [])
  for (const folder of joined) {
    if (folder === directory || joined.size > MOST_PATHS) continue
    for (const { name } of list(folder)) if (pieces.has(name)) joined.add(resolve(folder, name))
  }
  return [...whole.filter(exists), ...joined]
}
