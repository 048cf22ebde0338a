import type { SharedAttachment } from '../attachments.ts'
import type { Labels } from './labels.ts'
import type { Facts, Item } from './transcript.ts'

/** One way to write a transcript down. */
export interface Writer {
  /** Asked for last, when the facts are known. */
  head(facts: Facts): string
  item(item: Exclude<Item, { kind: 'attachment' }>): string
  /** `embed` gives the same text with the attachment's content in it. */
  attachment(shared: SharedAttachment): { text: string; embed?: () => Promise<Blob> }
  foot(): string
  file(body: Blob, facts: Facts, log: Blob): Blob | Promise<Blob>
}

export function factsLine({ model, time, turns }: Facts, labels: Labels) {
  const date = new Date(time)
  return [time > 0 && +date ? date.toISOString().split('T')[0] : '', model, labels.turns(turns)]
    .filter(Boolean)
    .join(' · ')
}
