// Reverting turns, a file or a hunk is a rollback in which the chat has no part.
import { isAbsolute } from 'node:path'
import { clip, dataOf, type Note, titleOf } from '../../workers/engine/host.ts'
import { checkWritable } from '../attempts/branch.ts'
import { realPath, relativePath } from '../checkpoints/paths.ts'
import type { Plan } from '../checkpoints/types.ts'
import type { Host } from '../host.ts'
import type { Intent } from '../protocol/rollback.ts'
import { outsideCallsIn } from '../turns/excerpts.ts'
import { checkpointsOf, idsOf, turnsIn } from '../turns/exchanges.ts'
import { noSuchTurn } from '../turns/refusals.ts'
import { openingOf, readRange } from '../turns/turn-range.ts'
import type { Operation } from './operations.ts'

const TOLD_DIFF_LENGTH = 2000

/** An ignored file may hold secrets that the model has not seen. */
function diffsIn({ files }: Plan): Note['items'] {
  return files.flatMap(({ diff, ignored, conflict }) => {
    const shown = conflict?.merge?.diff ?? diff
    if (ignored || !('hunks' in shown)) return []
    return [{ kind: 'diff', name: clip(shown.hunks.flatMap(({ lines }) => lines).join('\n'), TOLD_DIFF_LENGTH) }]
  })
}

export async function revertChanges(
  host: Host,
  intent: Extract<Intent, { kind: 'revert-changes' }>,
): Promise<Operation> {
  const { dsh, checkpoints: store } = host
  const { log, exchanges, numberOf } = await readRange(dsh, intent)
  checkWritable(dsh, log)
  const [first, last] = [exchanges[0], exchanges.at(-1)]
  if (!first || !last) throw noSuchTurn()
  const { cwd: workspace = '' } = log.header
  // DSH's own panel names a file by its absolute path if the session has changed its working directory.
  const given = intent.piece?.path ?? ''
  const path = isAbsolute(given) ? relativePath(realPath(workspace), realPath(given)) : given
  const piece = intent.piece && { ...intent.piece, path }

  const checkpoints = await checkpointsOf(store, log, exchanges)
  const recorded = checkpoints.filter(({ checkpoint }) => checkpoint.ok)
  // With no checkpoint at all, the store says why.
  const messageIds = idsOf(recorded.length > 0 ? recorded : checkpoints)
  const isOwn = (turn = last.turn) => turn >= first.turn && turn <= last.turn
  const end = log.events.find((event) => event.seq > first.start && !isOwn(dataOf(event, 'turn/start')?.turn))
  const turns = [...new Set([first.turn, last.turn])].map(numberOf).join(' to ')
  return {
    sessionId: log.header.id,
    workspace: log.header.cwd,
    details: {
      kind: 'revert-changes',
      variant: piece && (piece.hunk === undefined ? 'file' : 'hunk'),
      title: titleOf(log.events)?.text,
      subject: piece?.path ?? openingOf(first),
      work: { removed: piece ? [] : messageIds, added: [] },
    },
    calls: piece ? undefined : outsideCallsIn(log.events.slice(first.start, end?.seq), log.header.version),
    plan: () => store.planRevert(turnsIn(log, messageIds), piece),
    note: (plan) => ({
      topic: 'reverted',
      items: [{ kind: 'turn', name: turns }, ...(piece?.hunk === undefined ? [] : diffsIn(plan))],
    }),
  }
}
