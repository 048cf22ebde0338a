// The formatter that a project has chosen, as its files tell.
import { existsSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { readBody } from '../lsp/documents.ts'
import { findProgram, type Program, trustedProgram } from '../programs/find.ts'
import { suffixOf } from '../syntax/languages.ts'
import type { LocalFolder } from '../workspace.ts'

interface Formatter {
  name: string
  suffixes: string
  /** Files that choose it: a name, and what the file has to hold. */
  signs: [name: RegExp, holds?: RegExp][]
  /** To format standard input as the file at `path`. Absent for a formatter that we only keep out of the way of. */
  args?: (path: string, folders: string[]) => string[] | Promise<string[]>
  /** Its settings may be a program, or name plugins. */
  runsWorkspaceCode?: boolean
}

const SCRIPTS = 'js jsx mjs cjs ts tsx mts cts json jsonc css'
const PYPROJECT = /^pyproject\.toml$/
const INSTALLED_IN = ['node_modules/.bin', '.venv/bin', 'venv/bin', '.venv/Scripts', 'venv/Scripts']

async function rustfmtArguments(_: string, folders: string[]) {
  const manifests = await Promise.all(folders.map((folder) => readBody(join(folder, 'Cargo.toml'))))
  const edition = /^edition\s*=\s*"(\d+)"/m.exec(manifests.join('\n'))?.[1] ?? '2021'
  const settings = folders
    .flatMap((folder) => [join(folder, 'rustfmt.toml'), join(folder, '.rustfmt.toml')])
    .find(existsSync)
  return ['--edition', edition, ...(settings ? ['--config-path', settings] : [])]
}

const ruff = (...signs: Formatter['signs']): Formatter => ({
  name: 'ruff',
  suffixes: 'py pyi',
  signs,
  args: (path) => ['format', '--no-cache', '--force-exclude', '--stdin-filename', path],
})

/** The nearest folder with a sign decides, and within a folder the first of these. */
const FORMATTERS: Formatter[] = [
  {
    name: 'prettier',
    suffixes: `${SCRIPTS} json5 scss less html vue svelte astro md mdx yml yaml graphql`,
    signs: [[/^\.prettierrc|^prettier\.config\./], [/^package\.json$/, /"prettier"\s*:/]],
    args: (path) => ['--ignore-unknown', '--stdin-filepath', path],
    runsWorkspaceCode: true,
  },
  {
    name: 'biome',
    suffixes: SCRIPTS,
    signs: [[/^biome\.jsonc?$/]],
    args: (path) => ['format', `--stdin-file-path=${path}`],
    runsWorkspaceCode: true,
  },
  { name: 'deno, dprint or oxfmt', suffixes: SCRIPTS, signs: [[/^(?:deno|\.?dprint|\.oxfmtrc)\.jsonc?$/]] },
  ruff([PYPROJECT, /^\[tool\.ruff\.format\]/m]),
  {
    name: 'black',
    suffixes: 'py pyi',
    signs: [[PYPROJECT, /^\[tool\.black\]/m]],
    args: (path) => ['--quiet', '--stdin-filename', path, '-'],
  },
  ruff([/^\.?ruff\.toml$/], [PYPROJECT, /^\[tool\.ruff\b/m]),
  { name: 'gofmt', suffixes: 'go', signs: [[/\.go$|^go\.mod$/]], args: () => [] },
  { name: 'rustfmt', suffixes: 'rs', signs: [[/^Cargo\.toml$/]], args: rustfmtArguments },
  {
    name: 'clang-format',
    suffixes: 'c h cc cpp cxx hh hpp hxx',
    signs: [[/^[._]clang-format$/]],
    args: (path) => [`--assume-filename=${path}`],
  },
]

/** From the file's own up to the top of its repository. */
function foldersAbove(path: string): string[] {
  const folder = dirname(path)
  return existsSync(join(folder, '.git')) || folder === dirname(folder) ? [folder] : [folder, ...foldersAbove(folder)]
}

async function chosenIn(folder: string, formatters: Formatter[]) {
  const names = await readdir(folder).catch(() => [])
  for (const formatter of formatters) {
    for (const [pattern, holds] of formatter.signs) {
      const name = names.find((each) => pattern.test(each))
      if (name && (!holds || holds.test((await readBody(join(folder, name))) ?? ''))) return formatter
    }
  }
  return undefined
}

/** The project's own copy has the version that the project is checked with. */
function programOf({ name, runsWorkspaceCode }: Formatter, folders: string[], local: LocalFolder) {
  const files = process.platform === 'win32' ? [`${name}.cmd`, `${name}.exe`] : [name]
  const places = folders.flatMap((folder) =>
    INSTALLED_IN.flatMap((bin) => files.map((file) => join(folder, bin, file))),
  )
  const own = places.find(existsSync)
  const program = own ? trustedProgram(own) : findProgram(name, local)
  return program && runsWorkspaceCode ? trustedProgram(program.path) : program
}

export interface FormatCommand {
  name: string
  program: Program
  args: string[]
  /** Where it finds its list of files to leave alone. */
  cwd?: string
}

/** Undefined if the project has chosen none for this file. Throws if it has, and that one cannot be used. */
export async function projectFormatterOf(path: string, local: LocalFolder): Promise<FormatCommand | undefined> {
  const fitting = FORMATTERS.filter(({ suffixes }) => suffixes.split(' ').includes(suffixOf(path)))
  const folders = fitting.length ? foldersAbove(path) : []
  for (const folder of folders) {
    const formatter = await chosenIn(folder, fitting)
    if (!formatter) continue
    const { name, args } = formatter
    if (!args) throw new Error(`the project uses ${name}`)
    const program = programOf(formatter, folders, local)
    if (!program) throw new Error(`the project uses ${name}, which is not installed`)
    const cwd = folders.find((each) => existsSync(join(each, `.${name}ignore`))) ?? folder
    return { name, program, args: await args(path, folders), cwd: program.runsWorkspaceCode ? cwd : undefined }
  }
  return undefined
}
