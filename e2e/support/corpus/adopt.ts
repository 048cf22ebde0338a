import assert from 'node:assert'
import { readEvents } from '../judge/container.ts'
import { closersOf } from '../judge/dsh-packages.ts'
import { messageOf } from '../judge/messages.ts'
import { marked } from './content.ts'
import { walk } from './edits.ts'
import type { Rng } from './random.ts'
import { Writer } from './writer.ts'

const ROLES = { user: 'U', model: 'A', tool: 'T' }

function firstTextIn(content) {
  let first
  walk(content, (block) => (first ??= block.type === 'text' ? block : undefined))
  return first
}

/** Where the message's first text is stored again: in the queue, in the first delta and in `block-end`. */
function copiesOf(event, events) {
  const queued = events.flatMap(({ data }) => data.inserted ?? []).filter(({ id }) => id === messageOf(event).id)
  const chunks = (event.sourceEventSeqs ?? []).flatMap((seq) => events[seq].data.chunk ?? [])
  const copies = [chunks.find(({ type }) => type === 'text-delta'), firstTextIn(chunks), ...queued.map(firstTextIn)]
  return copies.filter(Boolean)
}

/** Takes over a compressed log that DSH really wrote: every prompt, reply and tool result gets a marker. */
export function adopt(bytes: Uint8Array, rng: Rng) {
  const { header, events } = structuredClone(readEvents(bytes))
  assert(header.version === 0 && !('seedLength' in header), 'Only a healthy v0 log that is no fork can be built on')
  for (const event of events.filter(({ surfaceOp }) => surfaceOp === 'append')) {
    const { source, content } = messageOf(event)
    const block = firstTextIn(content)
    if (!ROLES[source.kind] || !block) continue
    const marker = marked(rng, ROLES[source.kind], '')
    for (const copy of [block, ...copiesOf(event, events)]) copy.text = marker + copy.text
  }
  return new Writer(rng, header, [...events, ...closersOf(events, 0)])
}
