import { basename, dirname, join } from 'node:path'
import type { WorkspaceEdit } from 'vscode-languageserver-protocol'
import { uriOf } from './connection.ts'
import { pathOf } from './documents.ts'
import type { Server } from './server.ts'

const BARREL = /^index\./

/** The files that import these, directly or through an index file. */
export async function importersOf(server: Server, paths: readonly string[], signal: AbortSignal): Promise<string[]> {
  if (!server.connection.capabilities.workspace?.fileOperations?.willRename) return []
  const direct = await directImporters(server, paths, signal)
  const barrels = direct.filter((path) => BARREL.test(basename(path)))
  return [...new Set([...direct, ...(await directImporters(server, barrels, signal))])]
}

/** The protocol has no request for importers, but they are the files that a rename would touch. None is renamed. */
async function directImporters({ connection }: Server, paths: readonly string[], signal: AbortSignal) {
  if (!paths.length) return []
  const files = paths.map((path) => ({ oldUri: uriOf(path), newUri: uriOf(join(dirname(path), `_${basename(path)}`)) }))
  const edit = await connection.request<WorkspaceEdit | null>('workspace/willRenameFiles', { files }, signal)
  const changed = edit?.documentChanges?.flatMap((change) =>
    'textDocument' in change ? [change.textDocument.uri] : [],
  )
  return (changed ?? Object.keys(edit?.changes ?? {})).flatMap((uri) => pathOf(uri) ?? []).sort()
}
