import type { Picker } from '../../adapter.ts'
import { guarded } from '../../Guard.tsx'
import type { Context } from './api.ts'

interface InSession {
  sessionId: string
}

export function addPicker(ctx: Context, { name, texts, choices, choose }: Picker) {
  const command = {
    name,
    description: () => texts().description,
    available: () => true,
    ui: {
      kind: 'popupSelect',
      searchLabels: texts,
      options: ({ sessionId }: InSession) => choices(sessionId),
      // After this call DSH takes the command out of the composer, and puts the focus there.
      onSelect: ({ id }: { id: string }, { sessionId }: InSession) => void setTimeout(choose, 0, sessionId, id),
    },
  }
  ctx.inject(['commandUi'], (ready) => guarded(() => (ready as Context).commandUi.register(command)))
}
