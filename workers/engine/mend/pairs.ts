// Bookkeeping that the model never sees, and that DSH's upgrade wants in matching pairs: retries, sub-calls, commands.
import { type Entry, type EntryOf, makeEntry, markChanged, type SubCall } from '../format/events.ts'
import { sameJson } from '../json.ts'
import type { Context } from './context.ts'

type Retry = EntryOf<'llm/retry'>

const subCallOf = ({ rootCallId, parentCallId, subCallId, name, arguments: args }: SubCall): SubCall => ({
  ...{ rootCallId, parentCallId, subCallId, name },
  arguments: args,
})

export class Pairs {
  private readonly context: Context
  private provider?: string
  /** The latest retry of each chain in this turn. */
  private readonly chains = new Map<string, Retry['data']>()
  private readonly retryIds = new Set<string>()
  /** Retries that have not started, each with the numbers that the input gave it. */
  private scheduled: { storedId: string; storedRetry: number; data: Retry['data'] }[] = []
  private readonly rootOfSubCall = new Map<string, string>()
  /** By the id that the input gave them. */
  private readonly runningSubCalls = new Map<string, SubCall[]>()
  private readonly commandIds = new Map<string, string>()

  constructor(context: Context) {
    this.context = context
  }

  match(segment: Entry[]): Entry[] {
    const out: Entry[] = []
    for (const entry of segment) if (this.keeps(entry, out)) out.push(entry)
    return out
  }

  private keeps(entry: Entry, out: Entry[]) {
    switch (entry.kind) {
      case 'request/header':
        this.provider = entry.data.header.config.provider
        return true
      case 'turn/start':
        this.chains.clear()
        this.scheduled = []
        return true
      case 'llm/retry':
        return this.schedule(entry)
      case 'llm/retry-started':
        return this.startRetry(entry)
      case 'sub-call/start':
        return this.startSubCall(entry)
      case 'sub-call/end':
        return this.endSubCall(entry, out)
      case 'command/run':
      case 'command/done':
        return this.matchCommand(entry)
      default:
        return true
    }
  }

  private schedule(entry: Retry) {
    const { data } = entry
    const provider = this.provider
    if (provider === undefined) return this.drop('retry-chain', entry)
    const key = JSON.stringify([data.step, provider, data.policyKey])
    const prior = this.chains.get(key)
    const retry = (prior?.retry ?? 0) + 1
    const retryId =
      prior?.retryId ?? (this.retryIds.has(data.retryId) ? this.context.makeId('retry', entry) : data.retryId)
    const maxRetries = data.mode === 'normal' ? Math.max(data.maxRetries ?? 0, retry) : undefined
    this.scheduled.push({ storedId: data.retryId, storedRetry: data.retry, data })
    const isLimitWrong = this.context.dialect.closed && data.maxRetries !== maxRetries
    if (data.retry !== retry || data.retryId !== retryId || data.provider !== provider || isLimitWrong) {
      this.context.fixed('retry-chain', entry)
      Object.assign(data, { retry, retryId, provider, maxRetries })
    }
    this.chains.set(key, data)
    this.retryIds.add(retryId)
    return true
  }

  private startRetry(entry: EntryOf<'llm/retry-started'>) {
    const { data } = entry
    const at = this.scheduled.findLastIndex(
      ({ storedId, storedRetry, data: { step } }) =>
        storedId === data.retryId && storedRetry === data.retry && step === data.step,
    )
    const [scheduled] = at < 0 ? [] : this.scheduled.splice(at, 1)
    if (!scheduled) return this.drop('retry-chain', entry)
    const { retryId, retry } = scheduled.data
    if (retryId !== data.retryId || retry !== data.retry) markChanged(entry)
    Object.assign(data, { retryId, retry })
    return true
  }

  private startSubCall(entry: EntryOf<'sub-call/start'>) {
    const { data } = entry
    const { subCallId: id, rootCallId } = data
    const parent = this.runningSubCalls.get(data.parentCallId)?.at(-1)?.subCallId ?? data.parentCallId
    const parentCallId = this.rootOfSubCall.get(parent) === rootCallId ? parent : rootCallId
    const subCallId = this.rootOfSubCall.has(id) ? this.context.makeId('sub-call', entry) : id
    if (subCallId !== id || parentCallId !== data.parentCallId) this.context.fixed('sub-call', entry, { id })
    Object.assign(data, { subCallId, parentCallId })
    this.rootOfSubCall.set(subCallId, rootCallId)
    this.runningSubCalls.set(id, [...(this.runningSubCalls.get(id) ?? []), subCallOf(data)])
    return true
  }

  private endSubCall(entry: EntryOf<'sub-call/end'>, out: Entry[]) {
    const { subCallId: id, rootCallId } = entry.data
    if (!this.runningSubCalls.has(id)) {
      this.context.report('sub-call', entry, { id })
      const made = makeEntry('sub-call/start', subCallOf(entry.data), entry, `${entry.type}-start`)
      this.startSubCall(made)
      out.push(made)
    }
    const running = this.runningSubCalls.get(id) ?? []
    const ofSameRoot = running.findIndex((other) => other.rootCallId === rootCallId)
    const [start] = running.splice(Math.max(0, ofSameRoot), 1)
    if (running.length === 0) this.runningSubCalls.delete(id)
    if (sameJson(start, subCallOf(entry.data))) return true
    this.context.fixed('sub-call', entry, { id })
    Object.assign(entry.data, start)
    return true
  }

  private matchCommand(entry: EntryOf<'command/run'> | EntryOf<'command/done'>) {
    const { commandId: id } = entry.data
    if (entry.kind === 'command/run')
      this.commandIds.set(id, this.commandIds.has(id) ? this.context.makeId('command', entry) : id)
    const commandId = this.commandIds.get(id)
    if (commandId === undefined) return this.drop('command', entry, id)
    if (commandId !== id) this.context.fixed('command', entry, { id })
    entry.data.commandId = commandId
    return true
  }

  private drop(code: 'retry-chain' | 'command', entry: Entry, id = '') {
    this.context.report(code, entry, { id }, entry.data)
    return false
  }
}
