// Writes a v0 log of a given conversation.
import { text } from '../support/corpus/content.ts'
import { makeRng } from '../support/corpus/random.ts'
import { newSession, ROUTE } from '../support/corpus/writer.ts'

export interface Step {
  thinks?: string
  says?: string
  calls?: [name: string, args: object, output: string, isError?: boolean][]
}

/** A prompt is its text, or its content blocks. */
export type Turn = [prompt: string | object[], ...steps: Step[]]

const APPEND = { surfaceOp: 'append' }
const SYSTEM = `You are a coding agent working in the user's repository.

- Read the code before you change it, and keep changes small.
- Run the tests after every change, and report failures as they are.
- Ask before deleting files or rewriting history.`

function introduce(writer, title: string, promptSeq: number) {
  const tools = ['bash', 'read', 'edit'].map((name) => ({
    name,
    description: `The ${name} tool.`,
    parameters: { type: 'object' },
  }))
  writer.add('session/title', { title, messageSeqs: [promptSeq], source: { kind: 'fallback' } })
  writer.add('request/header', { header: { config: { ...ROUTE }, system: SYSTEM, tools }, reason: 'initial' })
  writer.add('request/context', { ...ROUTE, contextWindow: 1_000_000 })
}

function answer(writer, at, { thinks, says, calls = [] }: Step) {
  const blocks = calls.map(([name, args]) => ({
    type: 'tool-call',
    id: `call_${writer.rng.hex(8)}`,
    name,
    arguments: JSON.stringify(args),
  }))
  writer.reply(at, [thinks && { type: 'reasoning', text: thinks }, says && text(says), ...blocks].filter(Boolean))
  // About what a provider would have counted for the messages so far.
  const sent = writer.events.filter(({ surfaceOp }) => surfaceOp).map(({ data }) => (data.message ?? data).content)
  Object.assign(writer.events.at(-1).data.usage, {
    inputTokens: Math.round(JSON.stringify(sent).length / 5),
    cacheReadTokens: 0,
  })
  for (const [index, { id: callId, name, arguments: args }] of blocks.entries()) {
    const [, , output, isError = false] = calls[index]
    const { seq } = writer.add('tool/call', { ...at, callId, name, arguments: args })
    const result = { type: 'tool-result', toolCallId: callId, content: [text(output)], isError }
    const message = writer.message([result], { kind: 'tool', callId })
    writer.add('tool/result', { ...at, message }, { sourceEventSeqs: [seq], ...APPEND }, 400)
  }
}

export function conversation(title: string, turns: Turn[]) {
  const writer = newSession(makeRng(title))
  writer.header.cwd = '/home/user/shop'
  for (const [index, [prompt, ...steps]] of turns.entries()) {
    const turn = index + 1
    const message = writer.message(typeof prompt === 'string' ? [text(prompt)] : prompt, { kind: 'user' })
    writer.add('agent/inbox/spliced', { target: 'next-turn', start: 0, inserted: [message] }, {}, 95_000)
    writer.add('turn/start', { turn })
    writer.add('agent/inbox/spliced', { target: 'next-turn', start: 0, removedCount: 1, inserted: [] })
    for (const [before, step] of steps.entries()) {
      const at = { turn, step: before + 1 }
      writer.add('step/start', { ...at }, {}, 250)
      if (!before) {
        const { seq } = writer.add('user/message', structuredClone(message), APPEND)
        if (turn === 1) introduce(writer, title, seq)
      }
      answer(writer, at, step)
      writer.add('step/end', { ...at })
    }
    writer.add('turn/end', { turn, reason: { kind: 'completed' } })
  }
  return { header: writer.header, events: writer.events, version: 0 }
}
