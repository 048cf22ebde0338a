// An `image/offload` event names images by their place in a message. DSH refuses the log if one is not there.
import { imagesIn } from '../format/attachments.ts'
import { type Entry, type EntryOf, messageOf } from '../format/events.ts'
import { offloadTargets } from '../format/references.ts'
import { isCount, isList, sameJson } from '../json.ts'
import type { Context } from './context.ts'

export class Offloads {
  private readonly context: Context
  /** By the seq of their message, the places of the images that are still in the context. */
  private readonly kept = new Map<number, Set<number>>()

  constructor(context: Context) {
    this.context = context
  }

  remember(entry: Entry) {
    if (!this.context.dialect.hasSystemMessages) return
    if (entry.kind !== 'user/message' && entry.kind !== 'tool/result') return
    const images = imagesIn(messageOf(entry)?.content ?? [])
    if (images.length) this.kept.set(entry.seq, new Set(images.keys()))
  }

  /** Call once its references are mapped. False if it has no image left to name. */
  mend(entry: EntryOf<'other'>, surface: number[]) {
    const targets: { seq: number; imageIndexes: number[] }[] = []
    for (const { seq, imageIndexes: named } of offloadTargets(entry)) {
      if (!isCount(seq) || !isList(named) || !surface.includes(seq)) continue
      if (targets.some((target) => target.seq === seq)) continue
      const imageIndexes = named.filter(isCount).filter((index) => this.kept.get(seq)?.delete(index))
      if (imageIndexes.length) targets.push({ seq, imageIndexes: imageIndexes.sort((a, b) => a - b) })
    }
    if (targets.length && sameJson(entry.data, { targets })) return true
    this.context.fixed('wrong-references', entry)
    entry.data = { targets }
    return targets.length > 0
  }
}
