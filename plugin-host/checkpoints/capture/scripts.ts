// A command often says no more than `npm run export` or `python save.py`. What it does is written in the script.
import { dirname, resolve } from 'node:path'
import { hasWord } from './attribution.ts'
import { readPlainFile } from './read-entry.ts'
import { statsOrNothing } from './stamps.ts'
import { absoluteOf } from './unscanned.ts'

const MOST_FILES = 12
const MOST_SCRIPT_BYTES = 256 * 1024

const INTERPRETER =
  /\b(?:(?:ba|z)?sh|source|python[\d.]*|node|tsx|deno|bun|ruby|perl|php|pwsh|Rscript)(?: run)?(?: +-\S+)* +/
const PATH_AS_COMMAND = /(?:^|[;&|(]) *(?=[\w.]+\/)/
const RUN_FILE = new RegExp(`(?:${INTERPRETER.source}|${PATH_AS_COMMAND.source})(?=["']?([\\w~$./-]+))`, 'gm')
const PYTHON_MODULE = /(?:\bpython[\d.]* +-m|\bimport|\bfrom) +\.?(\w[\w.]*)(?: +import +(\w+))?/g
const JAVASCRIPT_MODULE = /\b(?:from|import|require)[ (]*["'](\.[\w./-]+)["']/g
const SETTINGS_FILE = /(?<![\w./-])[\w./-]{1,200}\.(?:json|ya?ml|toml|ini|conf)\b|\.env\b/g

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

/** The files that the text may run or import. Most of them do not exist. */
function filesRunBy(text: string) {
  const firstOf = (pattern: RegExp) => text.matchAll(pattern).take(MOST_FILES)
  return [
    ...firstOf(RUN_FILE).map(([, path = '']) => path),
    ...(hasWord(text, 'make') ? ['Makefile'] : []),
    ...firstOf(PYTHON_MODULE).flatMap(([, module = '', member = '__main__']) =>
      ['', `/${member}`].map((end) => `${module.replaceAll('.', '/')}${end}.py`),
    ),
    ...firstOf(JAVASCRIPT_MODULE).flatMap(([, path = '']) => ['', '.js', '.ts', '/index.js'].map((end) => path + end)),
  ]
}

/** The text of the scripts that a command runs, and of those that they run or import. Then of the settings they name. */
export function scriptsRunBy(command: string, directory: string) {
  const entered = /\bcd +["']?([^\s"';&|)]+)/.exec(command)?.[1]
  const start = entered ? absoluteOf(entered, directory) : directory
  /** Each with the folder of its file. */
  const found = new Map([[command, directory]])
  for (const [text, own] of found) {
    for (const folder of new Set([directory, start, own])) {
      for (const file of filesRunBy(text).map((path) => absoluteOf(path, folder))) {
        const script = found.size <= MOST_FILES && textOf(file)
        if (script) found.set(script, dirname(file))
      }
      if (!/\b(p?npm|yarn|bun) /.test(text)) continue
      for (const line of packageScripts(textOf(resolve(folder, 'package.json')), text)) found.set(line, folder)
    }
  }
  const settings = [...found].flatMap(([text, own]) =>
    [...new Set(text.match(SETTINGS_FILE))].flatMap((name) => [resolve(own, name), resolve(directory, name)]),
  )
  found.delete(command)
  return {
    scripts: [...found.keys()].join('\n'),
    settings: [...new Set(settings)].slice(0, MOST_FILES).map(textOf).join('\n'),
  }
}
