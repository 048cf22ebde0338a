// Rules of DSH 0.1.5 and 0.1.7 that no pinned package checks, restated from their source.
import assert from 'node:assert'
import { isDeepStrictEqual } from 'node:util'
import { BlockAssembler } from './dsh-packages.ts'
import { messageOf, surfaceOf } from './messages.ts'

const countImages = (blocks) =>
  blocks.reduce(
    (sum, block) => sum + (block.type === 'tool-result' ? countImages(block.content) : +(block.type === 'image')),
    0,
  )

export function checkOffloads(events) {
  const offloaded = new Set()
  for (const { seq, data } of events.filter(({ type }) => type === 'image/offload')) {
    assert(data.targets?.length, 'image/offload: data must contain a nonempty targets array')
    const surface = surfaceOf(events.slice(0, seq))
    for (const target of data.targets) {
      const event = surface.find((node) => node.seq === target.seq)
      assert(event, `image/offload: target seq ${target.seq} is not a current surface node`)
      for (const index of target.imageIndexes) {
        assert(index < countImages(messageOf(event).content), `image/offload: image index ${index} does not exist`)
        assert(!offloaded.has(`${target.seq} ${index}`), `image/offload: image index ${index} is already offloaded`)
        offloaded.add(`${target.seq} ${index}`)
      }
    }
  }
}

function checkForkCloser({ seq, surfaceOp, sourceEventSeqs, data: { message, error } }) {
  if (error?.code !== 'TOOL_NOT_STARTED' || !message?.id?.startsWith?.('forked-tool-result-')) return
  const first = surfaceOp === 'append' ? (sourceEventSeqs ?? seq) : sourceEventSeqs?.length === 1 && sourceEventSeqs[0]
  const isOneText = message.content.length === 1 && message.content[0].type === 'text'
  const isNamed = typeof first === 'number' && message.id === `forked-tool-result-${message.toolCallId}-${first}`
  assert(isNamed && isOneText, 'invalid V4 not-started fork result')
}

function checkToolAdditions({ data: { message, headerSeq } }, rows) {
  const added = message.content.filter(({ type }) => type === 'tool-addition')
  assert(
    added.length > 0 === (headerSeq !== undefined),
    'developer/message requires headerSeq exactly when tool additions are present',
  )
  for (const { toolName } of added) {
    const isDefined = rows[headerSeq]?.data.header?.tools?.some((tool) => (tool.name ?? tool) === toolName)
    assert(
      isDefined,
      `developer/message tool-addition "${toolName}" must name exactly one tool in headerSeq ${headerSeq}`,
    )
  }
}

export function checkV4Rules(rows) {
  for (const row of rows) {
    if (row?.type === 'tool/result') checkForkCloser(row)
    if (row?.type === 'developer/message') checkToolAdditions(row, rows)
  }
  const own = rows.slice(rows.findLastIndex((row) => row?.type === 'session/end-seed' && row.data.inherited) + 1)
  const children = own.filter((row) => row?.type === 'subagent/catalog').map(({ data }) => data.childId)
  assert(new Set(children).size === children.length, 'duplicate subagent/catalog child id')
}

function chunksOf({ type, chunk, index, id, name, texts, args }) {
  if (type === 'chunk') return [chunk]
  const delta = { type: type.replace('chunks', 'delta'), index }
  return (
    texts?.map((text) => ({ ...delta, text })) ?? args.map((argumentsDelta) => ({ ...delta, id, name, argumentsDelta }))
  )
}

/** DSH replays each reply's stream before it stores an upgraded log. */
export function checkStreams(events) {
  for (const { type, seq, data } of events) {
    if (type !== 'assistant/message' || !data.stream.length) continue
    const assembler = new BlockAssembler()
    for (const chunk of data.stream.flatMap(chunksOf)) assembler.push(chunk)
    const agrees = (what: string, stored, replayed) =>
      assert(
        isDeepStrictEqual(stored, replayed),
        `seed ${type} at index ${seq} ${what} disagrees with its embedded stream`,
      )
    agrees('content', data.message.content, data.interrupted ? assembler.interruptedBlocks() : assembler.blocks())
    agrees('usage', data.usage, assembler.usage)
    agrees('replay state', data.message.source.replayState, assembler.replayState)
  }
}
