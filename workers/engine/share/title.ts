// A title that was made from a prompt goes with that prompt. DSH would then list the session under its folder's name.
import { previewOfBlocks } from '../cards/card-text.ts'
import { type Entry, isPrompt, makeEntry, messageOf } from '../format/events.ts'
import type { Transform } from '../rewrite/rewriter.ts'
import { clip } from './render/transcript.ts'

const TITLE_CHARS = 80

/** Titles a log that has none after its first prompt, which must be masked already. */
export function titled(): Transform {
  let [first, last]: (Entry | undefined)[] = []
  let hasTitle = false
  return {
    segment(entries) {
      first ??= entries.find((entry) => isPrompt(entry) && previewOfBlocks(messageOf(entry)?.content ?? []))
      last = entries.at(-1) ?? last
      hasTitle ||= entries.some(({ kind }) => kind === 'session/title')
      return entries
    },
    finish() {
      if (hasTitle || !first || !last) return []
      const title = clip(previewOfBlocks(messageOf(first)?.content ?? []), TITLE_CHARS)
      const entry = makeEntry('session/title', { title, messageSeqs: [], source: { kind: 'user' } }, last)
      return [{ ...entry, inherited: false }]
    },
  }
}
