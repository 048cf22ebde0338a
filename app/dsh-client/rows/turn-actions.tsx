import type { Payloads } from '../../../workers/engine/format/events.ts'
import { ActionButton } from '../ActionButton.tsx'
import type { Row } from '../adapter.ts'
import { ask, useAction, useTexts } from '../hooks.ts'

const RETRY_ICON = 'M20 12a8 8 0 1 1-2.6-5.9L20 8.5M20 3.5v5h-5'

export const row: Row<{ turn: number }> = {
  kind: 'forge-turn',
  match: ({ type, seq, data }) =>
    type === 'turn/end' ? { at: seq + 0.5, data: data as Payloads['turn/end'] } : undefined,
  Component({ dsh, sessionId, data: { turn } }) {
    const label = useTexts(dsh, { en: 'Retry', zh: '重试' })
    const { busy, failure, run } = useAction()
    const retry = async () => dsh.openSession((await ask(dsh, 'turn.retry', { sessionId, turn })).sessionId)
    return (
      <div className="forge-row">
        <ActionButton label={label} icon={RETRY_ICON} labelled disabled={busy} onClick={() => run(retry)} />
        {failure && (
          <div className="forge-failure" role="alert">
            {failure}
          </div>
        )}
      </div>
    )
  },
}
