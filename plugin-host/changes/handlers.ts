import type { ReviewedFile } from '../checkpoints/review/types.ts'
import type { Host } from '../host.ts'
import type { CHANGE_ENDPOINTS } from '../protocol/changes.ts'
import type { Handlers } from '../protocol/endpoint.ts'
import { must } from '../turns/refusals.ts'
import { messageIdsOf, openingOf, readRange } from '../turns/turn-range.ts'
import { authorFinder } from './authors.ts'

export function changeHandlers({ dsh, checkpoints: store }: Host): Handlers<typeof CHANGE_ENDPOINTS> {
  return {
    async 'changes.turns'(range) {
      const { exchanges, turns, numberOf } = await readRange(dsh, range)
      if (!turns.workspace) return []
      const byTurn = [...Map.groupBy(exchanges, ({ turn }) => turn)]
      const groups = byTurn.map(([, own]) => messageIdsOf(own))
      const { counts } = await must(store.countChanges(turns.workspace, turns.sessionId, groups))
      return byTurn.flatMap(([turn, own], at) =>
        counts[at]?.files.total ? [{ ...counts[at], turn, number: numberOf(turn), prompt: openingOf(own[0]) }] : [],
      )
    },

    async 'changes.review'({ only, ...range }) {
      const read = await readRange(dsh, range)
      const { exchanges, turns, numberOf } = read
      const { files, others, recordedIds, ...review } = (await must(store.review(turns, only))).review
      const [findAuthor, recorded] = [authorFinder(read), new Set(recordedIds)]
      const logged = (file: ReviewedFile) => ({ ...file, authors: file.authors.map(findAuthor) })
      const unrecorded = exchanges.filter(
        ({ usedTools, messages }) => usedTools && !messages.some(({ id }) => recorded.has(id)),
      )
      return {
        ...review,
        files: files.map(logged),
        others: others.map(logged),
        numbers: [exchanges[0], exchanges.at(-1)].flatMap((exchange) => (exchange ? numberOf(exchange.turn) : [])),
        unrecorded: [...new Set(unrecorded.map(({ turn }) => numberOf(turn)))],
      }
    },

    async 'changes.patch'({ files, ...range }) {
      return (await must(store.patch((await readRange(dsh, range)).turns, files))).patch
    },
  }
}
