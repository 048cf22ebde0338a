import type { useOpenLog } from '../../services/open-log.ts'

/** The index of the last card that starts at or before the event. */
export async function cardOfEvent(log: ReturnType<typeof useOpenLog>, seq: number) {
  let [low, high] = [0, (log.summary?.cards ?? 1) - 1]
  while (low < high) {
    const middle = Math.ceil((low + high) / 2)
    const [card] = await log.call((api) => api.cards(Uint32Array.of(middle)))
    if (card && card.seq <= seq) low = middle
    else high = middle - 1
  }
  return low
}
