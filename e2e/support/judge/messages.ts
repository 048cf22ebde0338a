// Where events keep their messages, and which of them the model sees.

const SURFACE_TYPES = new Set([
  'system/message',
  'developer/message',
  'user/message',
  'assistant/message',
  'tool/result',
])

export const isSurface = (event) => SURFACE_TYPES.has(event.type)
export const messageOf = (event) => (event.type === 'user/message' ? event.data : event.data?.message)

export function textsIn(blocks): string[] {
  if (!Array.isArray(blocks)) return []
  return blocks.flatMap((block) => {
    if (block?.type === 'tool-result') return textsIn(block.content)
    return block?.type === 'text' ? [block.text] : []
  })
}

/** The message events that are left after every replacement, in the model's order. */
export function surfaceOf(events) {
  const live = []
  for (const event of events.filter(isSurface)) {
    if (event.surfaceOp === 'append') {
      live.push(event)
      continue
    }
    const { start, end, startSeq = start, endSeq = end } = event.surfaceOp
    const [from, to] = [startSeq, endSeq].map((seq) => live.findIndex((other) => other.seq === seq))
    live.splice(from, to - from + 1, event)
  }
  return live
}

export interface Brief {
  role: string
  source: string
  text: string
}

export const brief = (message): Brief => ({
  role: message.source.kind === 'tool' ? 'tool' : message.role,
  source: message.source.kind,
  text: textsIn(message.content).join(''),
})
