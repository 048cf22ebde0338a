// Finds the files that a change may break. Where they cannot be known, it throws the reason.
import { basename, dirname, extname, join, parse } from 'node:path'
import type { WorkspaceEdit } from 'vscode-languageserver-protocol'
import { languageOf } from '../syntax/languages.ts'
import { uriOf } from './connection.ts'
import { pathOf, readBody } from './documents.ts'
import { isScript } from './server-choice.ts'
import type { Server } from './server.ts'

/** A file that passes on what its folder exports. */
const BARREL = /^(?:index|__init__)\./
const MAX_SEARCHED = 5000
const READ_AT_ONCE = 50

type Search = (paths: readonly string[]) => Promise<string[]>

/** The files that import these, directly or through a barrel. */
export async function importersOf(server: Server, paths: readonly string[], signal: AbortSignal): Promise<string[]> {
  const renames = paths.every(isScript) && server.connection.capabilities.workspace?.fileOperations?.willRename
  const search: Search = (each) => (renames ? touchedByRename(server, each, signal) : mentioning(server, each, signal))
  const direct = await search(paths)
  const barrels = direct.filter((path) => BARREL.test(basename(path)))
  return [...new Set([...direct, ...(barrels.length ? await search(barrels) : [])])]
}

/** The protocol has no request for importers, but they are the files that a rename would touch. None is renamed. */
async function touchedByRename({ connection }: Server, paths: readonly string[], signal: AbortSignal) {
  const files = paths.map((path) => ({ oldUri: uriOf(path), newUri: uriOf(join(dirname(path), `_${basename(path)}`)) }))
  const edit = await connection.request<WorkspaceEdit | null>('workspace/willRenameFiles', { files }, signal)
  const changed = edit?.documentChanges?.flatMap((change) =>
    'textDocument' in change ? [change.textDocument.uri] : [],
  )
  const importers = (changed ?? Object.keys(edit?.changes ?? {})).flatMap((uri) => pathOf(uri) ?? [])
  return importers.filter(isScript).sort()
}

/** In Python and Go an import spells the module's name, and a package's own files need none. */
async function mentioning({ watcher }: Server, paths: readonly string[], signal: AbortSignal) {
  const language = languageOf(paths[0] ?? '')
  if (language !== 'python' && language !== 'go')
    throw new Error(`they cannot be found for ${extname(paths[0] ?? '')} files`)
  const candidates = [...watcher.files].filter((path) => languageOf(path) === language).sort()
  if (!watcher.isComplete || candidates.length > MAX_SEARCHED) throw new Error('the workspace has too many files')

  const isPackage = (path: string) => language === 'go' || BARREL.test(basename(path))
  const packages = new Set(paths.filter(isPackage).map(dirname))
  const names = await Promise.all(
    paths.map(async (path) => (isPackage(path) ? packageName(dirname(path)) : parse(path).name)),
  )
  const isMention = (line: string) => names.some((name) => line.includes(name))
  const importLines =
    language === 'go' ? /^(?:import)?\s*[\w.]*\s*".+"/gm : /^[ \t]*(?:from|import)\b(?:[^\n(\\]|\\\r?\n|\([^)]*\))*/gm
  const found = candidates.filter((path) => packages.has(dirname(path)))
  for (let at = 0; at < candidates.length; at += READ_AT_ONCE) {
    signal.throwIfAborted()
    const batch = candidates.slice(at, at + READ_AT_ONCE)
    const bodies = await Promise.all(batch.map(readBody))
    found.push(...batch.filter((_, index) => bodies[index]?.match(importLines)?.some(isMention)))
  }
  return found
}

/** The package at the top of a Go module goes by the module's name, whatever its folder is called. */
async function packageName(folder: string) {
  const manifest = await readBody(join(folder, 'go.mod'))
  return /^module\s+"?([^\s"]+)/m.exec(manifest ?? '')?.[1] ?? basename(folder)
}
