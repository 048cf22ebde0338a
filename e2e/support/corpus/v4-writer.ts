// Appends v4 events as DSH 0.2 writes them: streams inside replies, jobs, upload markers, and each tool's `meta`.
import { listing, marked, prose, text } from './content.ts'
import type { Rng } from './random.ts'
import { beginSession, SMALL, Writer } from './writer.ts'

const ROUTE = { provider: 'deepseek-official', model: 'deepseek-flash' }
const APPEND = { surfaceOp: 'append' }
const TOOLS = ['bash', 'read', 'read', 'edit']
/** DSH offers about this many tools, in 28 kB of definitions. */
const OFFERED_TOOLS = 31
const TIME_NOTE_EVERY_MS = 600_000

export class V4Writer extends Writer {
  #timeNotedAt = -Infinity

  /** `calls` is the number of tool calls in each step before the last. */
  turn({ calls = [] }: { calls?: number[] } = {}) {
    const turn = ++this.turnNumber
    const prompt = this.enqueue()
    prompt.source.rpcId = this.rng.uuid()
    this.add('turn/start', { turn })
    this.add('agent/inbox/spliced', { target: 'next-turn', start: 0, removedCount: 1, inserted: [] })
    const used = [...calls, 0].flatMap((callCount, index) => {
      const at = { turn, step: index + 1 }
      this.add('step/start', { ...at })
      if (index === 0) this.#ask(at, prompt)
      const upload = { sessionId: this.header.id, sessionFormatVersion: 4, throughSeq: this.seq - 1 }
      this.add('session-log-deepseek/delivery-accepted', upload, {}, this.rng.int(300, 900))
      const made = Array.from({ length: callCount }, (_, place) => this.#call(place))
      this.#reply(at, made)
      for (const call of made) this.#run(at, call)
      this.add('step/end', { ...at })
      return made.map(({ name }) => name)
    })
    if (used.includes('edit')) this.add('workspace/changes', { turn })
    this.add('turn/end', { turn, reason: { kind: 'completed' } })
    return this
  }

  #ask(at, prompt) {
    const { rng } = this
    const isFirst = at.turn === 1
    const system = isFirst && this.message([text(prose(rng, 900))], { kind: 'system-prompt' }, 'system')
    if (system) this.add('system/message', { ...at, message: system }, APPEND)
    const { seq } = this.add('user/message', structuredClone(prompt), APPEND)
    if (isFirst) this.#note('runtime-context', `Current runtime context. Working in ${this.header.cwd}.`)
    if (this.time - this.#timeNotedAt >= TIME_NOTE_EVERY_MS) {
      this.#note('time-context', `Time sampled while turn ${at.turn} began: ${new Date(this.time).toJSON()}`)
      this.#timeNotedAt = this.time
    }
    if (!isFirst) return
    const tools = Array.from({ length: OFFERED_TOOLS }, (_, index) => ({
      name: [...new Set(TOOLS)][index] ?? `tool_${index}`,
      description: prose(rng, 130),
      parameters: { type: 'object' },
    }))
    this.add('request/header', { header: { config: { ...ROUTE }, tools }, reason: 'initial' })
    this.add('request/context', { ...ROUTE, contextWindow: 1_000_000, systemPromptUpdate: 'in-history' })
    this.add('session/title', { title: prose(rng, 4), messageSeqs: [seq], source: { kind: 'fallback' } })
  }

  #note(kind: string, body: string) {
    this.inject({ kind, form: 'snapshot', sections: [{ name: kind, text: body }] }, body)
  }

  #call(place: number) {
    const { name, args } = this.argumentsOfNextCall()
    return { type: 'tool-call', id: `call_0${place}_${this.rng.hex(20)}`, name, arguments: JSON.stringify(args) }
  }

  argumentsOfNextCall() {
    const { rng } = this
    const name = rng.pick(TOOLS)
    const file_path = `${this.header.cwd}/src/${rng.hex(5)}.ts`
    const args = {
      bash: () => ({ command: `npm test -- ${rng.hex(5)}`, description: prose(rng, 4) }),
      read: () => ({ file_path }),
      edit: () => ({ file_path, old_string: listing(rng, 2), new_string: listing(rng, 3) }),
    }[name]()
    return { name, args }
  }

  /** The records of one block: its start, its deltas packed into one, and its end. */
  #streamOf(block, index: number) {
    const { rng } = this
    const points = [...(block.text ?? block.arguments)]
    const pieces = []
    for (let from = 0; from < points.length;) pieces.push(points.slice(from, (from += rng.int(2, 8))).join(''))
    const dt = pieces.slice(1).map(() => rng.pick([0, 0, 1, 28]))
    const deltas = block.type === 'tool-call' ? { id: block.id, name: block.name, args: pieces } : { texts: pieces }
    const time0 = this.time
    this.time += dt.reduce((sum, wait) => sum + wait, 0)
    return [
      { type: 'chunk', time: time0, chunk: { type: 'block-start', index, blockType: block.type } },
      { type: `${block.type}-chunks`, time0, index, dt, ...deltas },
      { type: 'chunk', time: this.time, chunk: { type: 'block-end', index, block: { ...block } } },
    ]
  }

  #reply(at, calls) {
    const { rng, sizes } = this
    const reasoning = { type: 'reasoning', text: prose(rng, rng.int(5, sizes.reasoningWords)) }
    const blocks = [reasoning, text(marked(rng, 'A', prose(rng, rng.int(8, sizes.replyWords)))), ...calls]
    const [inputTokens, outputTokens] = [rng.int(100, 9000), rng.int(10, 900)]
    const usage = () => ({ inputTokens, outputTokens, totalTokens: inputTokens + outputTokens })
    const replayState = () => ({
      response: { kind: 'deepseek-messages', version: 1, model: ROUTE.model },
      blocks: blocks.map(({ type }) => ({ type })),
    })
    const finish = {
      type: 'finish',
      reason: { kind: calls.length ? 'tool-calls' : 'stop' },
      replayState: replayState(),
    }
    const stream = blocks.flatMap((block, index) => this.#streamOf(block, index))
    for (const chunk of [{ type: 'usage', usage: usage() }, finish])
      stream.push({ type: 'chunk', time: this.time, chunk })
    const source = { kind: 'model', ...ROUTE, replayState: replayState() }
    const message = { role: 'assistant', content: blocks, source, id: rng.uuid() }
    this.add('assistant/message', { ...at, message, usage: usage(), stream }, APPEND)
  }

  #run(at, { id: callId, name, arguments: args }) {
    const { rng } = this
    const { seq } = this.add('tool/call', { ...at, callId, name, arguments: args })
    const { output, meta, isError = false } = this.outcomeOf(name, JSON.parse(args), callId)
    const content = [text(this.withMarker(output))]
    const source = { kind: 'tool', callId }
    const message = { role: 'tool', source, toolCallId: callId, content, isError, id: rng.uuid() }
    this.add('tool/result', { ...at, message, meta }, { sourceEventSeqs: [seq], ...APPEND }, rng.int(5, 40))
  }

  withMarker(output: string) {
    return marked(this.rng, 'T', output)
  }

  outcomeOf(name: string, { command, file_path: path, old_string: oldText, new_string: newText }, callId: string) {
    const { rng, header } = this
    if (name === 'edit') return { output: `Changed ${path}.`, meta: { path, diffs: [{ path, oldText, newText }] } }
    const output = listing(rng, rng.int(1, this.sizes.resultLines))
    if (name === 'read') {
      const lines = output.split('\n').map((line, at) => ({ number: at + 1, text: line.slice(line.indexOf(' ') + 1) }))
      return { output, meta: { path, offset: 1, lines, totalLines: lines.length } }
    }
    const started = { jobId: `bash-${rng.hex(16)}`, owner: header.id, kind: name, label: command, startedAt: this.time }
    const job = () => ({ ...started, toolCall: { callId, rootCallId: callId } })
    this.add('job/registered', job())
    this.time += rng.int(20, 900)
    const end = { status: 'completed', cause: 'producer', producerReported: true, detail: 'exit code: 0' }
    this.add('job/settled', { ...job(), finishedAt: this.time, ...end })
    return { output, meta: { cwd: header.cwd } }
  }
}

export const newV4Session = (rng: Rng, sizes = SMALL) =>
  beginSession(V4Writer, rng, sizes, { version: 4, isSeeded: false })
