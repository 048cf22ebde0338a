// A command often says no more than `npm run export` or `python save.py`. What it does is written in the script.
import { basename, dirname, resolve } from 'node:path'
import { remember } from '../../remember.ts'
import { hasWord } from './attribution.ts'
import { readPlainFile } from './read-entry.ts'
import { statsOrNothing } from './stamps.ts'
import { absoluteOf } from './unscanned.ts'

const MOST_FILES = 12
/** The command waits while these are searched, for about a millisecond per 40 kB. */
const MOST_SCRIPT_BYTES = 256 * 1024
const MOST_OTHER_BYTES = 96 * 1024
const MOST_PATHS = 50

const INTERPRETER =
  /\b(?:(?:ba|z)?sh|source|python[\d.]*|node|tsx|deno|bun|ruby|perl|php|pwsh|Rscript)(?: run)?(?: +-\S+)* +/
const PATH_AS_COMMAND = /(?:^|[;&|(]) *(?=[\w.]+\/)/
const RUN_FILE = new RegExp(`(?:${INTERPRETER.source}|${PATH_AS_COMMAND.source})(?=["']?([\\w~$./-]+))`, 'gm')
const PYTHON_MODULES = /(?:\bpython[\d.]* +-m|\bimport|\bfrom) +\.?(\w[\w., ]{0,200})/g
const JAVASCRIPT_MODULE = /\b(?:from|import|require)[ (]*["'](\.[\w./-]+)["']/g
/** With a dot or a slash, as a file's name nearly always has. */
const FILE_NAME = /(?<![\w./-])[\w-]{0,100}[./][\w./-]{1,200}/g

const SETTINGS_FILE = /\.(json|ya?ml|toml|ini|conf|cfg|mk|env)$/

export interface Script {
  file: string
  /** The part of the file that counts for this command. */
  text: string
}

/** The lines under `scripts` that the text names, and those that run before and after them. */
function packageScripts(manifest: string, text: string) {
  try {
    const { scripts = {} } = JSON.parse(manifest) as { scripts?: Record<string, unknown> }
    const named = Object.entries(scripts).filter(([name]) =>
      [name, name.replace(/^(pre|post)/, '')].some((each) => hasWord(text, each)),
    )
    return named.map(([, line]) => String(line)).join('\n')
  } catch {
    return ''
  }
}

/** All but the rules that neither the text nor another rule asks for. The first rule is the default. */
function makeRules(makefile: string, text: string) {
  const blocks = makefile.split(/\n(?![\t\n])/).filter((block) => !block.startsWith('.PHONY'))
  const targetsOf = (block: string) => /^(\w[\w./ -]*):(?!=)/.exec(block)?.[1]?.trim().split(/ +/)
  const isAsked = (block: string, by: string) => targetsOf(block)?.some((target) => hasWord(by, target)) === true
  const first = blocks.some((block) => isAsked(block, text)) ? undefined : blocks.find(targetsOf)
  const used = new Set(blocks.filter((block) => !targetsOf(block) || block === first || isAsked(block, text)))
  const rules = blocks.filter(targetsOf).slice(0, 200)
  for (const by of used) for (const rule of rules) if (!used.has(rule) && isAsked(rule, by)) used.add(rule)
  return [...used].join('\n')
}

/** `from a import b, c` may mean `a.py`, `a/b.py` or `a/c.py`. */
function pythonFiles(modules: string) {
  const [first = '', ...others] = modules.replaceAll('.', '/').split(/[, ]+/)
  return [first, `${first}/__main__`, ...others.flatMap((name) => [name, `${first}/${name}`])].map(
    (path) => `${path}.py`,
  )
}

/** The files that the text may run or import. Most of them do not exist. */
function filesRunBy({ text }: Script) {
  const firstOf = (pattern: RegExp) => [...text.matchAll(pattern).take(MOST_PATHS)].map(([, found = '']) => found)
  return [
    ...firstOf(RUN_FILE),
    ...firstOf(PYTHON_MODULES).flatMap(pythonFiles),
    ...firstOf(JAVASCRIPT_MODULE).flatMap((path) => ['', '.js', '.ts', '/index.js'].map((end) => path + end)),
    ...(/\b(p?npm|yarn|bun) /.test(text) ? ['package.json'] : []),
    ...(hasWord(text, 'make') ? ['Makefile'] : []),
  ]
}

/** Reads text files, up to a number and a size for all together. */
function budgetedReader(mostBytes: number) {
  const texts = new Map<string, string>()
  const used = { files: 0, bytes: 0 }
  function read(file: string) {
    const stats = used.files < MOST_FILES && statsOrNothing(file)
    const bytes = stats && stats.isFile() && used.bytes + stats.size <= mostBytes && readPlainFile(file)
    if (!bytes || bytes.includes(0)) return ''
    used.files++
    used.bytes += bytes.length
    return bytes.toString()
  }
  return (file: string) => remember(texts, file, () => read(file))
}

/** Of a file of many tasks, those that `by` asks for. */
function partAskedFor(file: string, text: string, by: string) {
  if (basename(file) === 'package.json') return packageScripts(text, by)
  return basename(file) === 'Makefile' ? makeRules(text, by) : text
}

/** Follows the texts to the files that they lead to, and those to others. */
function follow(texts: Script[], folders: string[], pathsIn: (script: Script) => string[], mostBytes: number) {
  const read = budgetedReader(mostBytes)
  const found = new Map(texts.map((script) => [script.text, script]))
  for (const by of found.values()) {
    const [starts, paths] = [new Set([...folders, dirname(by.file)]), new Set(pathsIn(by))]
    for (const file of [...starts].flatMap((start) => [...paths].map((path) => absoluteOf(path, start)))) {
      const text = read(file) && partAskedFor(file, read(file), by.text)
      if (text && !found.has(text) && found.size < 3 * MOST_FILES) found.set(text, { file, text })
    }
  }
  return [...found.values()].slice(texts.length)
}

/**
 * The scripts that a command runs, with those that they run or import. Then the other files that any of these name,
 * such as settings and lists, which hold paths too.
 */
export function scriptsRunBy(command: string, directory: string) {
  const entered = /\bcd +["']?([^\s"';&|)]+)/.exec(command)?.[1]
  const folders = entered ? [directory, absoluteOf(entered, directory)] : [directory]
  const start = { file: resolve(directory, 'command'), text: command }
  const scripts = follow([start], folders, filesRunBy, MOST_SCRIPT_BYTES)
  const run = [start, ...scripts]
  // What prose or other code names is not read by the command.
  const namesIn = (by: Script) =>
    run.includes(by) || SETTINGS_FILE.test(by.file)
      ? [...new Set(by.text.match(FILE_NAME))].slice(0, 4 * MOST_PATHS)
      : []
  return { scripts, mentioned: follow(run, folders, namesIn, MOST_OTHER_BYTES) }
}
