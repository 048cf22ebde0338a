// The log worker's calls for editing. It mirrors the staged edits, so that the page sends only those that changed.
import { type CardEdit, keyOf, type Patch, patched, type Scrub, type Substitution } from './engine/api/edits.ts'
import type { Card } from './engine/api/types.ts'
import { ContextView } from './engine/edits/context-view.ts'
import { trimPatchOf } from './engine/edits/trim.ts'
import type { LogIndex, LogView } from './engine/index.ts'

export interface StagedChanges {
  /** The keys of all staged edits. */
  keys: string[]
  /** Those that the worker has not been sent yet. */
  fresh: CardEdit[]
}

export function editApi(opened: () => { view: LogView; index: LogIndex }) {
  const contexts = new WeakMap<LogView, ContextView>()
  let staged = new Map<string, CardEdit>()

  function context() {
    const { view, index } = opened()
    const known = contexts.get(view) ?? new ContextView(view, index)
    contexts.set(view, known)
    return known
  }

  function mirror({ keys, fresh }: StagedChanges) {
    const all = new Map([...staged, ...fresh.map((edit) => [keyOf(edit), edit] as const)])
    return (staged = new Map(keys.map((key) => [key, all.get(key) as CardEdit])))
  }

  return {
    editable: (card: Card) => context().read(card),
    /** The card as the log has it, and the fields that trim it once `staged` is applied. */
    async trim(card: Card, staged?: Patch) {
      const editable = await context().read(card)
      return { editable, fields: trimPatchOf(patched(editable.content, staged)) }
    },
    contextCards: (from: number, to: number) => context().cards(from, to),
    forecast: (changes: StagedChanges) => context().forecast(mirror(changes)),
    substitute: (substitution: Substitution, changes: StagedChanges) =>
      context().substitute(substitution, mirror(changes)),

    /** The edits that staged replacements make in cards that have none yet, and that were not reset. */
    async substituteInRest(scrubs: Scrub[], stagedKeys: string[]) {
      const found = new Map<string, CardEdit>()
      for (const scrub of scrubs) {
        const taken = new Set([...stagedKeys, ...scrub.spared])
        for (const edit of await context().substitute(scrub, found))
          if (!taken.has(keyOf(edit))) found.set(keyOf(edit), edit)
      }
      return [...found.values()]
    },

    mentions: (substitution: Substitution) => context().mentions(substitution),

    async exportEvents(indexes: number[]) {
      const { view } = opened()
      const cards = []
      for (const card of view.cards(indexes)) cards.push({ kind: card.kind, events: await view.events(card.index) })
      return new Blob([JSON.stringify({ format: 'message-forge/cards', version: 1, cards }, null, 2)])
    },
  }
}
