// How DSH 0.1.0 draws a call. Both functions also run on old logs, so they trust nothing they are given.
import { clip } from '../../edit-tool/refusal.ts'
import { isRecord } from '../../is-record.ts'
import { parseRequest, type Request } from '../../edit-tool/request/request.ts'
import type { ToolResult } from './api.ts'

function requestOf(args: unknown): Request | undefined {
  try {
    return parseRequest(args, 'auto')
  } catch {
    return undefined
  }
}

function titleOf({ operations, sections }: Request): string {
  return `Edit ${clip([...new Set([...operations, ...sections].map(({ path }) => path))].join(', '))}`
}

/** What the arguments alone tell, shown until the result is there. */
function intendedDiffs({ operations, sections }: Request) {
  const diff = (path: string, oldText: string, newText: string) => ({ path, oldText: oldText || null, newText })
  const ofOperations = operations.flatMap((operation) => {
    const { path } = operation
    if (operation.kind === 'replace') return [diff(path, operation.oldString, operation.newString)]
    if (operation.kind !== 'update') return [diff(path, '', operation.kind === 'create' ? operation.content : '')]
    return operation.hunks.map(({ rows }) => {
      const without = (kind: string) => rows.flatMap((row) => (row.kind === kind ? [] : [row.text])).join('\n')
      return diff(path, without('+'), without('-'))
    })
  })
  const ofSections = sections.map(({ path, commands }) =>
    diff(path, '', commands.flatMap(({ rows }) => rows ?? []).join('\n')),
  )
  return [...ofOperations, ...ofSections]
}

/** The files that the call leaves behind. DSH lists them as the turn's products. */
function producedPaths({ operations, sections }: Request) {
  const paths = new Set<string>()
  for (const step of [...operations, ...sections]) {
    paths.delete(step.path)
    const removed = 'kind' in step ? step.kind === 'delete' : step.remove
    if (!removed) paths.add(('moveTo' in step ? step.moveTo : undefined) ?? step.path)
  }
  return [...paths]
}

export function presentCall(args: unknown): object | undefined {
  const request = requestOf(args)
  if (!request) return undefined
  const locations = producedPaths(request).map((path) => ({ path }))
  return { card: 'diff', title: titleOf(request), diffs: intendedDiffs(request), locations }
}

export function presentResult(args: unknown, { isError, meta }: ToolResult): object | undefined {
  const diffs = isRecord(meta) ? meta.diffs : undefined
  if (isError || !Array.isArray(diffs) || !diffs.length) return undefined
  const request = requestOf(args)
  return { card: 'diff', title: request ? titleOf(request) : 'Edit', diffs }
}
