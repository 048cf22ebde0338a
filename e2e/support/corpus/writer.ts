import { priceOf } from '../../../workers/engine/format/tokens.ts'
import { messageOf, surfaceOf } from '../judge/messages.ts'
import { listing, marked, prose, text } from './content.ts'
import type { Rng } from './random.ts'

export const ROUTE = { provider: 'deepseek-official', model: 'deepseek-v4-flash' }
const APPEND = { surfaceOp: 'append' }

/** The longest reasoning and reply, in words, and the longest tool result, in lines. */
export const SMALL = { reasoningWords: 12, replyWords: 16, resultLines: 2 }

interface TurnScript {
  /** The number of tool calls in each step before the last. */
  calls?: number[]
  /** Failed attempts before the first reply. */
  retries?: number
  /** Each call makes a sub-call. */
  ptc?: boolean
  /** During the first step, the user steers this turn, or queues the prompt of the next. */
  steers?: boolean
  queuesNext?: boolean
  /** Runs inside the first step, before the reply. */
  during?: (writer: Writer) => void
}

/** Appends v0 events in the order of DSH's agent loop. */
export class Writer {
  longestPauseMs = 90_000

  constructor(rng: Rng, header, events = [], sizes = SMALL) {
    Object.assign(this, { rng, header, events, sizes })
    this.seq = events.length
    this.time = events.at(-1)?.time ?? header.createdAt
    this.turnNumber = events.findLast(({ type }) => type === 'turn/start')?.data.turn ?? 0
  }

  add(type: string, data, envelope = {}, waitMs = this.rng.int(0, 3)) {
    this.time += waitMs
    const event = { type, seq: this.seq++, time: this.time, data, ...envelope }
    this.events.push(event)
    return event
  }

  message(content, source, role = 'user') {
    return { content, source, role, id: this.rng.uuid() }
  }

  inject(source, body = 'Context added by a plugin.') {
    return this.add('user/message', this.message([text(body)], source), APPEND)
  }

  enqueue(target = 'next-turn') {
    const { rng } = this
    const prompt = this.message([text(marked(rng, 'U', prose(rng, rng.int(6, 18))))], { kind: 'user' })
    this.add('agent/inbox/spliced', { target, start: 0, inserted: [prompt] }, {}, rng.int(2000, this.longestPauseMs))
    return prompt
  }

  turn({ calls = [], retries = 0, ptc = false, steers, queuesNext, during }: TurnScript = {}) {
    const turn = ++this.turnNumber
    const prompt = this.queued ?? this.enqueue()
    let steering
    this.queued = undefined
    this.add('turn/start', { turn })
    this.add('agent/inbox/spliced', { target: 'next-turn', start: 0, removedCount: 1, inserted: [] })
    for (const [index, callCount] of [...calls, 0].entries()) {
      const at = { turn, step: index + 1 }
      if (steering) this.add('agent/inbox/spliced', { target: 'next-step', start: 0, removedCount: 1, inserted: [] })
      this.add('step/start', { ...at })
      if (steering) this.add('user/message', structuredClone(steering), APPEND)
      if (index === 0) {
        const { seq } = this.add('user/message', structuredClone(prompt), APPEND)
        if (turn === 1) this.#introduce(seq)
        during?.(this)
        this.#failAttempts(at, retries)
      }
      this.#answer(at, callCount, ptc)
      steering = steers && index === 0 && callCount ? this.enqueue('next-step') : undefined
      if (queuesNext && index === 0) this.queued = this.enqueue()
      this.add('step/end', { ...at })
    }
    this.add('turn/end', { turn, reason: { kind: 'completed' } })
    return this
  }

  /** A manual /compact that hides everything before the latest turn. */
  compact() {
    const turnStart = this.events.findLast(({ type }) => type === 'turn/start').seq
    const live = surfaceOf(this.events).map(({ seq }) => seq)
    const keptFrom = live.findIndex((seq) => seq > turnStart)
    const shadowedSeqs = live.slice(0, keptFrom)
    const shadowedRange = { start: shadowedSeqs[0], end: shadowedSeqs.at(-1) }
    const commandId = `cmd-${this.rng.hex(8)}`
    const owner = { compactionId: this.rng.uuid(), sourceCommandId: commandId }
    const summary = [text(`Summary: ${prose(this.rng, 12)}`)]
    this.add('command/run', { commandId, name: 'compact', args: '', source: { kind: 'user' } })
    const opened = this.add('compaction/start', { ...owner, turn: null })
    const prices = surfaceOf(this.events).slice(0, keptFrom).map(messageOf).map(priceOf)
    const shadowed = { shadowedRange, shadowedSeqs, shadowedTokenCount: prices.reduce((sum, price) => sum + price, 0) }
    const made = this.add('compaction/summary', { ...owner, summary, ...shadowed, ...ROUTE })
    this.add('user/message', this.message(summary, { kind: 'plugin', plugin: 'compact', ...owner }), {
      sourceEventSeqs: [opened.seq, made.seq, ...shadowedSeqs],
      surfaceOp: { op: 'replace', ...shadowedRange },
    })
    this.add('compaction/end', { ...owner, turn: null })
    this.add('command/done', { commandId, kind: 'success', sourceEventSeq: made.seq })
    return this
  }

  /** Streams the blocks as chunks, then logs the message. */
  reply(at, blocks) {
    const { rng } = this
    const cited = []
    const stream = (chunk, waitMs?) => cited.push(this.add('assistant/chunk', { ...at, chunk }, {}, waitMs).seq)
    for (const [index, block] of blocks.entries()) {
      stream({ type: 'block-start', index, blockType: block.type }, index ? 1 : rng.int(300, 900))
      const points = [...(block.text ?? block.arguments)]
      while (points.length) {
        const piece = points.splice(0, rng.int(2, 8)).join('')
        const delta =
          block.type === 'tool-call' ? { id: block.id, name: block.name, argumentsDelta: piece } : { text: piece }
        stream({ type: `${block.type}-delta`, index, ...delta }, rng.pick([0, 0, 1, 28]))
      }
    }
    const usage = { inputTokens: rng.int(100, 9000), outputTokens: cited.length, cacheReadTokens: rng.int(0, 40) * 64 }
    for (const [index, block] of blocks.entries()) stream({ type: 'block-end', index, block: { ...block } })
    stream({ type: 'usage', usage })
    stream({
      type: 'finish',
      reason: { kind: blocks.some(({ type }) => type === 'tool-call') ? 'tool-calls' : 'stop' },
    })
    const message = this.message(blocks, { kind: 'model', ...ROUTE }, 'assistant')
    this.add('assistant/message', { ...at, message, usage }, { sourceEventSeqs: cited, ...APPEND })
  }

  #introduce(promptSeq: number) {
    const note = 'File policy: workspace-write.'
    const sections = [{ name: 'sandbox:policy', text: note }]
    this.inject({ kind: 'plugin', plugin: '@deepseek-ai/dsh-system-prompt', form: 'snapshot', sections }, note)
    this.add('session/title', { title: prose(this.rng, 4), messageSeqs: [promptSeq], source: { kind: 'fallback' } })
    const tool = (name) => ({ name, description: `The ${name} tool.`, parameters: { type: 'object' } })
    const header = {
      config: { ...ROUTE },
      system: 'You are a coding agent.',
      tools: ['bash', 'read', 'run_code'].map(tool),
    }
    this.add('request/header', { header, reason: 'initial' })
    this.add('request/context', { ...ROUTE, contextWindow: 1_000_000 })
  }

  #failAttempts(at, count: number) {
    const retryId = this.rng.uuid()
    const policy = { provider: ROUTE.provider, mode: 'normal', policyKey: 'default' }
    for (let retry = 1; retry <= count; retry++) {
      const failure = { message: 'upstream overloaded', code: 'SERVER' }
      this.add('assistant/chunk', { ...at, chunk: { type: 'finish', reason: { kind: 'error', failure } } })
      this.add('llm/retry', { retryId, ...at, ...policy, retry, maxRetries: 5, delayMs: 500, failure })
      this.add('llm/retry-started', { retryId, ...at, retry }, {}, 500)
    }
  }

  #answer(at, callCount: number, ptc: boolean) {
    const { rng, sizes } = this
    const calls = Array.from({ length: callCount }, (_, index) => ({
      type: 'tool-call',
      id: `call_0${index}_${rng.hex(20)}`,
      name: ptc ? 'run_code' : rng.pick(['bash', 'read']),
      arguments: JSON.stringify({ target: `src/${rng.hex(5)}.ts`, why: prose(rng, 3) }),
    }))
    const reasoning = { type: 'reasoning', text: prose(rng, rng.int(5, sizes.reasoningWords)) }
    this.reply(at, [reasoning, text(marked(rng, 'A', prose(rng, rng.int(8, sizes.replyWords)))), ...calls])
    const started = calls.map((call) =>
      this.add('tool/call', { ...at, callId: call.id, name: call.name, arguments: call.arguments }),
    )
    for (const { seq, data } of started) {
      const { callId } = data
      if (ptc) this.#subCall(callId)
      const content = [text(marked(rng, 'T', listing(rng, rng.int(1, sizes.resultLines))))]
      const block = { type: 'tool-result', toolCallId: callId, content, isError: false }
      const message = this.message([block], { kind: 'tool', callId })
      this.add('tool/result', { ...at, message }, { sourceEventSeqs: [seq], ...APPEND }, rng.int(20, 900))
    }
  }

  #subCall(callId: string) {
    const ids = { rootCallId: callId, parentCallId: callId, subCallId: `${callId}:code:1` }
    const call = () => ({ ...ids, name: 'read', arguments: { file_path: 'a.txt' } })
    this.add('tool/code-dispatch-start', call())
    this.add('tool/code-dispatch', { ...call(), isError: false, content: [text('alpha')] })
  }
}

export const newSession = (rng: Rng, sizes = SMALL) => beginSession(Writer, rng, sizes)

/** A writer of that class, with the header and the events of a session that has had no prompt. */
export function beginSession(WriterClass: typeof Writer, rng: Rng, sizes, headerFields = {}) {
  const header = {
    type: 'session',
    version: 0,
    id: `session-${rng.uuid()}`,
    createdAt: 1_787_000_000_000 + rng.int(0, 1e9),
    cwd: '/home/user/项目 demo',
    delegationDepth: 0,
    agentPreset: 'standard',
    ...headerFields,
  }
  const writer = new WriterClass(rng, header, [], sizes)
  writer.add('permission/preset', { preset: 'workspace-write' })
  writer.add('sandbox/mode', { mode: 'workspace-write' })
  writer.add('approval/policy', { policy: 'ask' })
  return writer
}
