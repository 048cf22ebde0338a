// What DSH admits inside a message and a stream.
import { isList, isObject, type JsonObject } from '../json.ts'
// prettier-ignore
import { anyObject, anything, between, boolean, count, type Fields, ifClosed, list, name, object, oneOf, or, positive, type Shape, string, such, variant, when } from './shape.ts'

const typed = (required: Fields, optional?: Fields) => object({ type: anything, ...required }, optional)

export const route = { provider: name, model: name }

const size = { width: positive, height: positive }
const image = object(
  { attachmentId: name, mediaType: oneOf('image/png', 'image/jpeg', 'image/webp', 'image/gif'), bytes: count, ...size },
  { name: string, originalDimensions: object(size) },
)
const argumentsText: Shape = (value) => (typeof value === 'string' ? value : JSON.stringify(value ?? {}))

/** A block that cannot stay what it is, with all that it says. */
export function asText(block: object): { type: 'text'; text: string } {
  const { type, ...fields } = block as JsonObject
  const { text, ...others } = fields
  const isPlain = typeof text === 'string' && Object.keys(others).length === 0
  const said = type === 'tool-call' ? `${String(fields.name)} ${String(fields.arguments)}` : JSON.stringify(fields)
  return { type: 'text', text: isPlain ? text : `[${String(type)}: ${said}]` }
}

export const block: Shape = variant(
  'type',
  {
    text: typed({ text: string }),
    reasoning: typed({ text: string }),
    image: typed({ attachment: (value, mending) => (mending.closed ? image : anyObject)(value, mending) }),
    file: typed({ attachment: ifClosed(object({ attachmentId: name, name: string, bytes: count })) }),
    // An empty id or name is mended later, together with the call's other copies.
    'tool-call': typed({ id: or(string, ''), name: or(string, ''), arguments: argumentsText }),
    'tool-result': typed(
      { toolCallId: string, content: (value, mending) => blocks(value, mending) },
      { isError: boolean },
    ),
  },
  (value, { closed }) => (closed ? asText(value as object) : value),
)

/** A malformed block keeps its words. An attachment's bytes would only fill the context window. */
function salvaged(value: unknown) {
  if (value === null || value === undefined) return undefined
  if (!isObject(value)) return { type: 'text', text: typeof value === 'string' ? value : JSON.stringify(value) }
  const isAttachment = value.type === 'image' || value.type === 'file'
  return isAttachment ? { type: 'text', text: `[This ${String(value.type)} could not be read.]` } : asText(value)
}

const blockList = list((value, mending) => block(value, mending) ?? salvaged(value), 'content')
export const blocks: Shape = (value, mending) => blockList(typeof value === 'string' ? [value] : value, mending)

export const usage = object(
  { inputTokens: count, outputTokens: count },
  { totalTokens: count, cacheReadTokens: count, cacheWriteTokens: count, reasoningTokens: count },
)

export const failure = or(
  object(
    { message: or(name, 'unknown'), code: or(name, 'UNKNOWN') },
    {
      status: such(count, (status: number) => status >= 100 && status < 600),
      providerRetryAfterMs: between(Number.MIN_VALUE, Number.MAX_VALUE),
      requestId: name,
    },
  ),
  { message: 'unknown', code: 'UNKNOWN' },
)

/** Early builds stored the response's fields at the top. */
export const replayState: Shape = (value, mending) => {
  if (!isObject(value)) return value
  if ('response' in value) return object({ response: anything }, { blocks: when(isList) })(value, mending)
  const { blocks, ...response } = value
  return isList(blocks) ? { response, blocks } : { response }
}

const indexed = (required: Fields, optional?: Fields) => typed({ index: count, ...required }, optional)
export const chunk = variant(
  'type',
  {
    'block-start': indexed({ blockType: oneOf('text', 'reasoning', 'tool-call', 'image', 'file', 'tool-result') }),
    'text-delta': indexed({ text: string }),
    'reasoning-delta': indexed({ text: string }),
    'tool-call-delta': indexed({ id: or(string, ''), argumentsDelta: string }, { name: string }),
    'block-end': indexed({ block }),
    usage: typed({ usage }),
    finish: typed({ reason: object({ kind: name }, { failure: anything }) }, { replayState: ifClosed(replayState) }),
  },
  ifClosed(() => undefined),
)
