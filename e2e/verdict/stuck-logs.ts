// Sessions that load, and hold something that a request cannot. Made up after public reports.
import { allOf, renumber } from '../support/corpus/edits.ts'
import { text } from '../support/corpus/content.ts'
import { atVersion, type Log } from '../support/corpus/log.ts'
import { conversation } from '../app/conversation.ts'
import { messageOf } from '../support/judge/messages.ts'

export const WORDS = 'There are 17 jars.'

const lastPrompt = (log: Log) => allOf(log, 'user/message').findLast(({ data }) => data.source.kind === 'user').data
const lastOutput = (log: Log) => {
  const message = messageOf(allOf(log, 'tool/result').at(-1))
  return log.version < 4 ? message.content[0] : message
}

function setReply(log: Log, content: object[], fields = {}) {
  const reply = allOf(log, 'assistant/message').at(-1)
  Object.assign(reply.data, fields, log.version >= 2 && { stream: [] })
  if (log.version < 2) reply.sourceEventSeqs = []
  reply.data.message.content = content
  delete reply.data.message.source.replayState
}

const reasoning = { type: 'reasoning', text: WORDS }
const report = { type: 'tool-call', id: 'call_child', name: 'report', arguments: JSON.stringify({ output: WORDS }) }
const widget = { type: 'chart', caption: WORDS }

/** Each changes the last turn of a log, which must have called a tool. */
export const ODD_CONTENT: Record<string, (log: Log) => unknown> = {
  'a reply with only reasoning': (log) => setReply(log, [reasoning]),
  'a reply with reasoning and a blank text': (log) => setReply(log, [reasoning, text('\n\n')]),
  'a reply that was stopped while it reasoned': (log) => setReply(log, [reasoning], { interrupted: true }),
  'a blank reply': (log) => setReply(log, [text(' ')]),
  "a plugin's block in a reply": (log) => setReply(log, [text('See:'), widget]),
  'an empty prompt': (log) => (lastPrompt(log).content = []),
  'a blank prompt': (log) => (lastPrompt(log).content = [text(' ')]),
  'reasoning in a prompt': (log) => lastPrompt(log).content.push(reasoning),
  'a call in a prompt': (log) => lastPrompt(log).content.push(report),
  "a plugin's block in a prompt": (log) => lastPrompt(log).content.push(widget),
  "a plugin's block in a tool result": (log) => lastOutput(log).content.push(widget),
  'a call in a tool result': (log) => lastOutput(log).content.push(report),
  'a tool result that is a string': (log) => (lastOutput(log).content = WORDS),
  "a provider's state in its early form": (log) => {
    setReply(log, [text(WORDS)])
    messageOf(allOf(log, 'assistant/message').at(-1)).source.replayState = { kind: 'pi-ai', version: 1, blocks: [] }
  },
}

export function sessionWith(kind: string | undefined, version: number) {
  const steps = [{ thinks: 'Look.', calls: [['bash', { command: 'ls' }, 'jars.txt']] }, { says: 'Counted.' }]
  const log = atVersion(
    conversation('Jars', [
      ['Hello', { says: 'Hi' }],
      ['Count the jars', ...steps],
    ]),
    version,
  )
  ODD_CONTENT[kind]?.(log)
  return log
}

/** Adds a turn that ends in each error. */
export function failing(log: Log, ...errors: object[]) {
  const events = [...log.events]
  let turn = allOf(log, 'turn/start').length
  for (const error of errors) {
    const at = { turn: ++turn, step: 1 }
    const prompt = { content: [text(`Go on (${turn})`)], source: { kind: 'user' }, role: 'user', id: `prompt-${turn}` }
    events.push(
      { type: 'turn/start', data: { turn } },
      { type: 'step/start', data: at },
      { type: 'user/message', data: prompt, surfaceOp: 'append' },
      { type: 'step/end', data: at },
      { type: 'turn/end', data: { turn, reason: { kind: 'error', error } } },
    )
  }
  return { ...log, events: renumber(events) }
}
