// How DSH spells the mention of a session in a prompt that it has yet to take up: `@[label](dsh-session:<id>)`.
import { toBase64url } from '@exodus/bytes/base64.js'
import type { Block } from './messages.ts'
import { utf8fromStringLoose } from '@exodus/bytes/utf8.js'

export interface Mention {
  sessionId: string
  label: string
}

const LINK = /@\[((?:\\.|[^\\\]])*)\]\(dsh-session:[\w-]+\)/g

const linkOf = ({ sessionId, label }: Mention) =>
  `@[${label.replace(/[\\\]]/g, '\\$&')}](dsh-session:${toBase64url(utf8fromStringLoose(JSON.stringify(sessionId)))})`

export const mentionLinksIn = (text: string) =>
  Array.from(text.matchAll(LINK), ({ 0: link, 1: label = '', index }) => ({
    link,
    index,
    label: label.replace(/\\(.)/g, '$1'),
  }))

/** Turns `@label` back into a link, once for each mention. A mention whose label was edited out stays out. */
export function withMentions(content: Block[], mentions: readonly Mention[]): Block[] {
  const waiting = [...mentions]
  function linked(text: string) {
    let [result, done] = ['', 0]
    for (let at = text.indexOf('@'); at >= 0 && waiting.length > 0; at = text.indexOf('@', Math.max(done, at + 1))) {
      // Mentions are listed in the order of the text, so of two with one label the first is meant.
      const found = waiting.findIndex(({ label }) => text.startsWith(label, at + 1))
      for (const mention of found < 0 ? [] : waiting.splice(found, 1)) {
        result += text.slice(done, at) + linkOf(mention)
        done = at + 1 + mention.label.length
      }
    }
    return result + text.slice(done)
  }
  return content.map((block) => (block.type === 'text' ? { ...block, text: linked(block.text) } : block))
}
