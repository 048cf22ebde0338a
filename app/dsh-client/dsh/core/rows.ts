// A row of ours, as DSH's chat wants it defined.
import type { LoggedEvent } from '../../../../workers/engine/api/messages.ts'
import type { Row } from '../../adapter.ts'
import { guarded } from '../../Guard.tsx'

/** What DSH has gathered for one row: the event that it is below, and what the latest match made of it. */
export interface RowContext<Data = unknown> {
  key: string
  id: string
  state?: { data?: Data }
  start?: { event: LoggedEvent; location: { kind: string } }
}

/** `place` gives the fields that say which part of the chat the row belongs to. */
export function definitionOf<Data>(row: Row<Data>, place: (context: RowContext<Data>) => object) {
  const { kind } = row
  const match = (event: LoggedEvent) => guarded(() => row.match(event))
  const stateAfter = (_: unknown, { event }: { event: LoggedEvent }) => ({ data: match(event)?.data })
  return {
    kind,
    target: 'chat',
    match(event: LoggedEvent) {
      const below = match(event)?.below
      return below === undefined ? null : { id: String(below), role: below === event.seq ? 'start' : 'update' }
    },
    start: stateAfter,
    update: stateAfter,
    buildViewNode(context: RowContext<Data>) {
      const { key, id, state } = context
      if (state?.data === undefined) return null
      const anchorSeq = Number(id) + row.offset
      return { key, id, kind, target: 'chat', data: state.data, anchorSeq, visibility: 'visible', ...place(context) }
    },
  }
}
