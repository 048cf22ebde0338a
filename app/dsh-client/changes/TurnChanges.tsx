// Changes and Revert turn, under a turn that changed files, and the list of those files where DSH shows none.
import { useEffect, useState } from 'react'
import type { TurnChanges as Changes } from '../../../plugin-host/protocol/changes.ts'
import { ActionButton } from '../ActionButton.tsx'
import type { ClientAdapter, FileProps, TurnProps } from '../adapter.ts'
import { Failure } from '../Failure.tsx'
import { openDialog, prepareDialog } from '../iframe.ts'
import { useAction, useIsRunning, useObserved, useTexts } from '../hooks.ts'
import { rollBack } from '../rollback/actions.ts'
import { restores } from '../rollback/restores.ts'
import { ICONS } from '../rollback/texts.ts'

const LISTED = 5

const TEXTS = {
  en: {
    changes: 'Changes',
    turn: 'Revert turn',
    file: 'Revert file',
    reverted: 'Reverted',
    out: 'Not in the workspace',
    more: 'more',
  },
  zh: { changes: '改动', turn: '还原本轮', file: '还原文件', reverted: '已还原', out: '不在工作区中', more: '个文件' },
}

const asking = new Map<string, { turns: number[]; answer: Promise<Changes[]> }>()

/** The turns that are drawn together share one call. */
async function changesIn(dsh: ClientAdapter, sessionId: string, turn: number) {
  async function ask(turns: number[]) {
    await new Promise((resolve) => setTimeout(resolve))
    asking.delete(sessionId)
    const answer = await dsh.call('changes.turns', { sessionId, first: Math.min(...turns), last: Math.max(...turns) })
    return answer.ok ? answer.value : []
  }
  const turns: number[] = []
  const call = asking.get(sessionId) ?? { turns, answer: ask(turns) }
  asking.set(sessionId, call)
  call.turns.push(turn)
  return (await call.answer).find((each) => each.turn === turn) ?? null
}

const revert = (dsh: ClientAdapter, sessionId: string, turn: number, path?: string) =>
  rollBack(dsh, sessionId, {
    kind: 'revert-changes',
    sessionId,
    first: turn,
    last: turn,
    piece: path ? { path } : undefined,
  })

export function TurnChanges({ dsh, sessionId, turn }: TurnProps) {
  const t = useTexts(dsh, TEXTS)
  const { busy, failure, run } = useAction()
  const [changes, setChanges] = useState<Changes | null>()
  const isRunning = useIsRunning(dsh, sessionId)
  useEffect(() => {
    // A subagent may add to a turn that has ended, so it asks again at each stop.
    let isWanted = !isRunning || changes === undefined
    if (isWanted) void changesIn(dsh, sessionId, turn).then((found) => isWanted && setChanges(found))
    return () => {
      isWanted = false
    }
  }, [dsh, sessionId, turn, isRunning, useObserved(restores)])
  useEffect(() => {
    if (changes) prepareDialog(dsh)
  }, [dsh, changes])
  if (!changes) return null

  const { files, absence } = changes
  const show = (path?: string) =>
    run(() => openDialog(dsh, sessionId, 'turn-changes', { sessionId, first: turn, last: turn, path }))
  return (
    <div className="forge-row forge-changes">
      <div className="forge-changed-files">
        {files.items.slice(0, LISTED).map(({ path, movedFrom, added, removed, absence }) => (
          <button key={path} type="button" data-reverted={absence === 'reverted'} onClick={() => show(path)}>
            <span>{movedFrom ? `${movedFrom} → ${path}` : path}</span>
            {added + removed > 0 && (
              <>
                <ins>+{added}</ins> <del>−{removed}</del>
              </>
            )}
          </button>
        ))}
        {files.total > LISTED && (
          <button type="button" onClick={() => show()}>
            +{files.total - LISTED} {t.more}
          </button>
        )}
      </div>
      <ActionButton label={t.changes} icon={ICONS.compareFiles} labelled disabled={busy} onClick={() => show()} />
      <ActionButton
        label={t[absence ?? 'turn']}
        icon={ICONS.undo}
        labelled
        disabled={busy || absence !== undefined}
        onClick={() => run(() => revert(dsh, sessionId, turn))}
      />
      <Failure reason={failure} />
    </div>
  )
}

/** In DSH's own diff panel. */
export function RevertFile({ dsh, sessionId, find }: FileProps) {
  const { busy, failure, run } = useAction()
  const start = () => run(() => find().then(({ turn, path }) => revert(dsh, sessionId, turn, path)))
  return (
    <div className="forge-row">
      <ActionButton label={useTexts(dsh, TEXTS).file} icon={ICONS.undo} disabled={busy} onClick={start} />
      <Failure reason={failure} />
    </div>
  )
}
