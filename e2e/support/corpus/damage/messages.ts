// Messages and tool calls that DSH or a provider rejects.
import { messageOf } from '../../judge/messages.ts'
import { allOf, aPrompt, choose, injected, remove, swapString, walk } from '../edits.ts'

const aReply = (log, rng) => choose(log, rng, 'assistant/message')
const aCall = (log, rng) => choose(log, rng, 'tool/call').data
const aResult = (log, rng) => choose(log, rng, 'tool/result')

export function messageWithoutId(log, rng) {
  delete aPrompt(log, rng).data.id
  delete messageOf(aReply(log, rng)).id
  return log
}

export const messageWithoutSource = (log, rng) => injected(log, rng, undefined)

export function replyWithoutModel(log, rng) {
  messageOf(aReply(log, rng)).source = { kind: 'model' }
  return log
}

export function missingSurfaceOp(log, rng) {
  delete aResult(log, rng).surfaceOp
  return log
}

export function missingStream(log, rng) {
  if (log.version < 2) return null
  delete aReply(log, rng).data.stream
  return log
}

export function replyWithoutCoordinates(log, rng) {
  const { data } = aReply(log, rng)
  for (const key of rng.pick([['turn'], ['step'], ['turn', 'step']])) Reflect.deleteProperty(data, key)
  return log
}

export const emptyToolCallId = (log, rng) => swapString(log, aCall(log, rng).callId, '')

/** For one call or for all of a step's. At times a call's first delta still has both, as providers send it. */
export function emptyToolIdAndName(log, rng) {
  const chosen = aCall(log, rng)
  const siblings = allOf(log, 'tool/call').filter(({ data }) => data.turn === chosen.turn && data.step === chosen.step)
  const sparesFirstDelta = rng.int(0, 1)
  for (const callId of rng.pick([[chosen.callId], siblings.map(({ data }) => data.callId)])) {
    const holders = []
    walk(log.events, (holder) => Object.values(holder).includes(callId) && holders.push(holder))
    for (const holder of holders.slice(sparesFirstDelta && holders[0].type === 'tool-call-delta' ? 1 : 0)) {
      for (const key in holder) if (holder[key] === callId || key === 'name') holder[key] = ''
    }
  }
  return log
}

export function duplicateToolCallId(log) {
  const at = log.events.findIndex(({ type }, index) => type === 'tool/call' && log.events[index + 1].type === type)
  return swapString(log, log.events[at + 1].data.callId, log.events[at].data.callId)
}

export function callIdReusedAcrossTurns(log) {
  const calls = allOf(log, 'tool/call')
  return swapString(log, calls.at(-1).data.callId, calls[0].data.callId)
}

export const danglingToolCall = (log, rng) => remove(log, aResult(log, rng))

export function resultWithoutCall(log, rng) {
  const { callId } = aCall(log, rng)
  for (const message of allOf(log, 'assistant/message').map(messageOf)) {
    message.content = message.content.filter(({ id }) => id !== callId)
  }
  return log
}

/** The result names an unknown call or an earlier one, in one of its two id fields or in both. */
export function resultNamesWrongCall(log, rng) {
  const message = messageOf(aResult(log, rng))
  const others = allOf(log, 'tool/call').filter(({ data }) => data.callId !== message.source.callId)
  const wrongId = rng.pick([`call_${rng.hex(12)}`, others[0].data.callId])
  const where = rng.pick(['both', 'both', 'source', 'block'])
  if (where !== 'block') message.source.callId = wrongId
  if (where !== 'source') (log.version < 4 ? message.content[0] : message).toolCallId = wrongId
  return log
}

export function truncatedToolArguments(log, rng) {
  const whole = aCall(log, rng).arguments
  return swapString(log, whole, whole.slice(0, 14))
}

export function toolArgumentsDisagree(log, rng) {
  const call = aCall(log, rng)
  call.arguments = call.arguments.replace(/\w/, '\ufffd')
  return log
}

export function loneSurrogate(log, rng) {
  walk(messageOf(aResult(log, rng)), (block) => {
    if (block.type === 'text') block.text += ' cut here \ud83d'
  })
  return log
}
