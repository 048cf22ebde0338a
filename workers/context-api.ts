// The log worker's calls for freeing context, for its chart and for its compactions.
import { headAt } from './engine/cards/card-heads.ts'
import { proposeCuts } from './engine/context/cuts.ts'
import { Timeline } from './engine/context/timeline.ts'
import type { LogIndex, LogView } from './engine/index.ts'

export function contextApi(opened: () => { view: LogView; index: LogIndex }) {
  function timeline() {
    const { view, index } = opened()
    return new Timeline(view, index)
  }

  return {
    proposeCuts(stagedKeys: string[]) {
      const { view, index } = opened()
      return proposeCuts(view, index, stagedKeys)
    },
    contextTimeline() {
      const ofLog = timeline()
      return { sizes: ofLog.sizes(), compactions: ofLog.compactions() }
    },
    compactedAmong: (indexes: number[]) =>
      indexes.filter((index) => headAt(opened().index.heads, index).state === 'compacted'),
    compactedCards: (indexes: number[]) => timeline().compacted(indexes),
  }
}
