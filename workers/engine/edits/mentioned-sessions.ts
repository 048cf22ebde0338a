// DSH follows a prompt that mentions other sessions with a snapshot of each. A snapshot goes when its mention does.
import type { Mention } from '../api/mentions.ts'
import { type EntryOf, markChanged } from '../format/events.ts'
import { isJson } from '../json.ts'

/** `next` is the message after a prompt that now says `prompt`. False if nothing is left of it. */
export function keepsSnapshots(next: EntryOf<'user/message'>, prompt: string) {
  const { source, content } = next.data
  const mentions = source.kind === 'session-reference' && (source.references as Mention[] | undefined)
  if (!mentions) return true
  const kept = mentions.filter(({ label }) => prompt.includes(`@${label}`))
  if (kept.length === mentions.length) return true
  if (kept.length === 0) return false

  /** The snapshots are one line of JSON, and so is the list of where the whole of each shortened one is kept. */
  function withoutOthers(line: string) {
    if (!line.startsWith('[{') || !isJson(line)) return line
    const items = JSON.parse(line) as ({ sessionId?: string } | null)[]
    const staying = items.filter((item) => kept.some(({ sessionId }) => sessionId === item?.sessionId))
    // As in DSH, no text of a session can close the tag around it.
    return JSON.stringify(staying).replaceAll('<', '\\u003c')
  }
  source.references = kept
  for (const block of content)
    if (block.type === 'text') block.text = block.text.split('\n').map(withoutOthers).join('\n')
  markChanged(next)
  return true
}
