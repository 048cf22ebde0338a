// The agent loop, with `write` as its one tool.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { liftToV4 } from '../../corpus/log.ts'
import { ask } from './model.ts'
import { Inbox, message, type Session } from './session.ts'

const APPEND = { surfaceOp: 'append' }
const text = (value: string) => ({ type: 'text', text: value })

export class Agent {
  status = 'idle'
  /** Until a preset is mounted, the model is offered none. */
  tools = []
  #activity?: Promise<unknown>

  constructor(ctx, session: Session, route, modelUrl: string) {
    Object.assign(this, { ctx, session, route, modelUrl, id: session.id, inbox: new Inbox(session) })
  }

  followup(prompt) {
    this.inbox.append('next-turn', prompt)
    this.#wake()
  }
  inject(note) {
    this.inbox.append('next-step', note)
  }
  async whenIdle() {
    while (this.#activity) await this.#activity
  }

  runMaintenance(job) {
    if (this.#activity) throw new Error(`agent "${this.id}" already has active work`)
    const result = job()
    this.#activity = result
      .catch(() => undefined)
      .then(() => {
        this.#activity = undefined
        if (this.inbox.nextTurn.length) this.#wake()
      })
    return result
  }

  #wake() {
    if (this.#activity) return
    this.status = 'running'
    this.#activity = (async () => {
      while ((await this.#turn()) && this.inbox.nextTurn.length);
      this.status = 'idle'
      this.#activity = undefined
    })()
  }

  /** Takes a message as v3 spells it. */
  #say(type: string, data, surface = APPEND) {
    if (this.session.header.version > 3) liftToV4({ type, data })
    this.session.append(type, data, surface)
  }

  /** False if the turn had no step. */
  async #turn() {
    const { session, inbox } = this
    const turn = session.snapshotEvents().filter(({ type }) => type === 'turn/start').length + 1
    session.append('turn/start', { turn })
    let step = 0
    for (let goesOn = true; goesOn;) {
      const claimed = [...inbox.take('next-step'), ...(step ? [] : inbox.take('next-turn', 0, 1))]
      const at = { turn, step: step + 1 }
      await Promise.resolve()
      const { messages } = await this.ctx.waterfall(
        'agent/pre-step',
        { agent: this, messages: claimed, ...at },
        () => ({ kind: 'enter', messages: claimed }),
      )
      if (!step && !messages.length) break
      step++
      goesOn = await this.#step(at, messages)
    }
    session.append('turn/end', { turn, reason: { kind: 'completed' } })
    return step > 0
  }

  async #step(at, messages) {
    const { session, route } = this
    session.append('step/start', at)
    if (!session.deriveMessages().some(({ role }) => role === 'system')) {
      const source = { kind: 'plugin', plugin: '@deepseek-ai/dsh-system-prompt' }
      this.#say('system/message', { ...at, message: message('system', source, [text('Be brief.')]) })
    }
    for (const each of messages) session.append('user/message', each, APPEND)
    if (at.step === 1) session.append('request/header', { header: { config: route }, reason: 'initial' })
    const content = await ask(this.modelUrl, route.model, session.deriveMessages(), this.tools)
    const source = { kind: 'model', provider: route.provider, model: route.model }
    this.#say('assistant/message', { ...at, message: message('assistant', source, content), stream: [] })

    const calls = content.filter(({ type }) => type === 'tool-call')
    for (const { id: callId, name, arguments: json } of calls) {
      const { seq } = session.append('tool/call', { ...at, callId, name, arguments: json })
      const input = JSON.parse(json)
      await this.ctx.waterfall('tools/pre-execute', { agent: this, name, arguments: input }, () => undefined)
      writeFileSync(join(session.header.cwd, input.file_path), input.content)
      const output = { type: 'tool-result', toolCallId: callId, content: [text('Created file')], isError: false }
      const result = message('user', { kind: 'tool', callId }, [output])
      this.#say('tool/result', { ...at, message: result }, { ...APPEND, sourceEventSeqs: [seq] })
    }
    session.append('step/end', at)
    return calls.length > 0
  }
}
