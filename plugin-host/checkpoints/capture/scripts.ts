// A command often says no more than `npm run export` or `python save.py`. What it may read is named in the script.
import { dirname, resolve } from 'node:path'
import { hasWord } from './attribution.ts'
import { readPlainFile } from './read-entry.ts'
import { statsOrNothing } from './stamps.ts'
import { absoluteOf } from './unscanned.ts'

const MOST_SCRIPTS = 8
const MOST_SCRIPT_BYTES = 256 * 1024
const MOST_OUTSIDE_PATHS = 100

const INTERPRETER =
  /\b(?:(?:ba|z)?sh|source|python[\d.]*|node|tsx|deno|bun|ruby|perl|php|pwsh|Rscript)(?: run)?(?: +-\S+)* +/
const PATH_AS_COMMAND = /(?:^|[;&|(]) *(?=[\w.]+\/)/
const RUN_FILE = new RegExp(`(?:${INTERPRETER.source}|${PATH_AS_COMMAND.source})(?=["']?([\\w~$./-]+))`, 'gm')
const SETTINGS_FILE = /(?<![\w./-])[\w./-]{1,200}\.(?:json|ya?ml|toml|ini|conf)\b|\.env\b/g
const OUTSIDE_PATH = /(?<=["'`])(?:~|\$HOME|\.\.)?\/[^"'`\n]+|(?<=[\s=<>(])(?:~|\$HOME|\.\.)?\/[^\s"'`;|&<>()]+/g

function textOf(path: string) {
  const bytes = (statsOrNothing(path)?.size ?? Infinity) <= MOST_SCRIPT_BYTES && readPlainFile(path)
  return bytes && !bytes.includes(0) ? bytes.toString() : ''
}

/** The lines under `scripts` that the text names, and those that run before and after them. */
function packageScripts(manifest: string, text: string) {
  try {
    const { scripts = {} } = JSON.parse(manifest) as { scripts?: Record<string, unknown> }
    const named = Object.entries(scripts).filter(([name]) =>
      [name, name.replace(/^(pre|post)/, '')].some((each) => hasWord(text, each)),
    )
    return named.map(([, line]) => String(line))
  } catch {
    return []
  }
}

function filesRunBy(text: string, folder: string) {
  const files = [...text.matchAll(RUN_FILE)].slice(0, MOST_SCRIPTS).map(([, path = '']) => absoluteOf(path, folder))
  const module = /\bpython[\d.]* +-m +([\w.]+)/.exec(text)?.[1]?.replaceAll('.', '/')
  if (module) files.push(resolve(folder, `${module}.py`), resolve(folder, module, '__main__.py'))
  if (hasWord(text, 'make')) files.push(resolve(folder, 'Makefile'))
  return files
}

/** The text of the scripts that a command runs, and of those that they run in turn. Then of the settings they name. */
export function scriptsRunBy(command: string, directory: string) {
  const entered = /\bcd +["']?([^\s"';&|)]+)/.exec(command)?.[1]
  const folders = entered ? [directory, absoluteOf(entered, directory)] : [directory]
  /** Each with the folder of its file. */
  const found = new Map([[command, directory]])
  for (const text of found.keys()) {
    if (found.size > MOST_SCRIPTS) break
    for (const folder of folders) {
      for (const file of filesRunBy(text, folder)) found.set(textOf(file), dirname(file))
      if (!/\b(p?npm|yarn|bun) /.test(text)) continue
      for (const line of packageScripts(textOf(resolve(folder, 'package.json')), text)) found.set(line, folder)
    }
  }
  found.delete(command)
  const settings = [...found].flatMap(([text, own]) =>
    [...new Set(text.match(SETTINGS_FILE))].flatMap((name) => [resolve(own, name), resolve(directory, name)]),
  )
  return {
    scripts: [...found.keys()].join('\n').trim(),
    settings: [...new Set(settings)].slice(0, MOST_SCRIPTS).map(textOf).join('\n'),
  }
}

/** The existing paths that a script spells out from the root, the home folder or the folder above, quoted for a command. */
export function outsidePathsIn(script: string, directory: string) {
  const paths = [...new Set(script.match(OUTSIDE_PATH))].slice(0, MOST_OUTSIDE_PATHS)
  const exists = (path: string) => statsOrNothing(absoluteOf(path.replace(/[^/]*[*?[{].*/s, ''), directory))
  return paths.flatMap((path) => (exists(path) ? `"${path}"` : [])).join(' ')
}
