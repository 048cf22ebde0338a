import type { SharedAttachment } from '../attachments.ts'
import type { Labels } from './labels.ts'
import type { Facts, TextItem } from './transcript.ts'

/** One way to write a transcript down. */
export interface Writer {
  /** Asked for last, when the facts are known. */
  head(facts: Facts): string
  item(item: TextItem): string
  /** In the file, the attachment's content in Base64 stands between the two texts of `around`, if there are any. */
  attachment(shared: SharedAttachment): { text: string; around?: [before: string, after: string] }
  foot(): string
  /** What goes before and after all that, to make it a file. */
  wrap?(facts: Facts, log: Blob): Promise<[start: string, end: Blob]>
}

export function factsLine({ model, time, turns }: Facts, labels: Labels) {
  const date = new Date(time)
  return [time > 0 && +date ? date.toISOString().split('T')[0] : '', model, labels.turns(turns)]
    .filter(Boolean)
    .join(' · ')
}

export const listed = (fields: [name: string, text: string][]) =>
  fields.map(([name, text]) => `${name}:${text.includes('\n') ? '\n' : ' '}${text}`).join('\n')
