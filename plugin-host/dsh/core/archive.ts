import type { Archive } from '../../adapter.ts'
import { stillAtWork } from '../../protocol/refusals.ts'
import type { Context } from './api.ts'

type Registry = Context['workspaceRegistry']

/** Older releases have no public way to bring a session back. */
function unarchiverOf(registry: Registry): Archive['remove'] | undefined {
  const internals = registry as Required<Registry>
  if (registry.unarchiveSession) return (sessionId) => internals.unarchiveSession(sessionId)
  if (!registry.enqueueOperation || !registry.requireState || !registry.setState) return undefined
  return (sessionId) =>
    internals.enqueueOperation(async () => {
      const state = internals.requireState()
      if (!state.archivedSessionIds.includes(sessionId)) return
      await internals.setState({
        ...state,
        archivedSessionIds: state.archivedSessionIds.filter((id) => id !== sessionId),
      })
    })
}

export function archiveOf({ workspaceRegistry: registry }: Context): Archive | undefined {
  const remove = unarchiverOf(registry)
  return (
    remove && {
      ids: () => registry.archivedSessionIds,
      add: (sessionId) =>
        registry.archiveSession(sessionId).catch((error: unknown) => {
          const { name, activity } = error as Error & { activity?: { kind: string; items?: { label?: string }[] }[] }
          if (activity)
            throw stillAtWork(activity.flatMap(({ kind, items }) => items?.map(({ label }) => label ?? kind) ?? []))
          if (name !== 'WorkspaceUnknownSessionError') throw error
        }),
      remove,
    }
  )
}
