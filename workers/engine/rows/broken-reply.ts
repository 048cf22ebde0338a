// From v2 a reply has no copy outside its own row, and most of that row is its stream. Either part may be intact.
import { type Bytes, decodeText, encodeText, find } from '../container/bytes.ts'
import type { JsonObject } from '../json.ts'
import { objectEnd, parseObject } from './json.ts'

const HEAD = /^\{"type":"assistant\/message","seq":(\d+),"time":(\d+),"data":\{"turn":(\d+),"step":(\d+),("message":)?/
const HEAD_BYTES = 160
const FINISHED_BLOCK = encodeText(',"block":{')
const REPLACEMENT = encodeText('"surfaceOp":{')

const objectAt = (text: Bytes, start: number) => parseObject(text.subarray(start, Math.max(objectEnd(text, start), 0)))

function finishedBlocks(text: Bytes) {
  const blocks: JsonObject[] = []
  for (let at = 0; (at = find(text, FINISHED_BLOCK, at) + FINISHED_BLOCK.length) < text.length;) {
    const block = objectAt(text, at - 1)
    if (block) blocks.push(block)
  }
  return blocks
}

/** The reply in a row that does not parse: its whole message, or else the blocks that its stream finished. */
export function salvageReply(text: Bytes): JsonObject | undefined {
  const head = HEAD.exec(decodeText(text.subarray(0, HEAD_BYTES)))
  if (!head || find(text, REPLACEMENT) < text.length) return undefined
  const [seq, time, turn, step] = head.slice(1).map(Number)
  const whole = objectAt(text, head[0].length)
  const content = whole?.role === 'assistant' ? whole.content : finishedBlocks(text)
  if (!Array.isArray(content) || content.length === 0) return undefined
  const message = content === whole?.content ? whole : { role: 'assistant', content }
  return { type: 'assistant/message', seq, time, data: { turn, step, message }, surfaceOp: 'append' }
}
