// What DSH must be told so that a log from elsewhere runs like one of its own, and what it sends of any log.
import type { HostAdapter, LoggedEvent, SessionLog } from '../../adapter.ts'
import type { Context, Session } from '../core/api.ts'

interface StoredSession {
  append(events: readonly LoggedEvent[]): Promise<void>
  flush(): Promise<void>
  close(): Promise<void>
}

interface Services {
  sessionPersistence: { create(header: object, options: { inheritedEventCount: number }): Promise<StoredSession> }
  attachments: { saveFile(file: { data: Uint8Array; name?: string }): ReturnType<NonNullable<HostAdapter['saveFile']>> }
  loader: {
    entries?(): Iterable<{ options: { name: string }; fiber?: { config?: { enabled?: { get?(): boolean } } } }>
  }
}
const service = <Name extends keyof Services>(ctx: Context, name: Name) =>
  (ctx as unknown as { get(name: Name): Services[Name] }).get(name)

const UPLOADER = '@deepseek-ai/dsh-session-log-deepseek'

/** DSH lists a subagent only if its parent's own events, those after the seed, name it. */
function catalogEntry({ header, events }: SessionLog) {
  const descriptor = events.findLast(({ type }) => type === 'subagent/descriptor')?.data
  const { mode, label } = (descriptor ?? {}) as { mode?: string; label?: string }
  const isKnown = mode === 'one-shot' || (mode === 'continuable' && typeof label === 'string')
  const kind = isKnown ? { version: 0, mode } : { version: 1, mode: 'unknown' }
  return { ...kind, childId: header.id, childCreatedAt: header.createdAt, ...(typeof label === 'string' && { label }) }
}

async function store(ctx: Context, { header, events }: SessionLog, children: SessionLog[]) {
  const isCut = ({ type, data }: LoggedEvent) => type === 'session/end-seed' && 'inherited' in (data as object)
  const inheritedEventCount = header.isSeeded ? events.findLastIndex(isCut) : 0
  const catalog = children.map((child, at) => ({
    ...{ type: 'subagent/catalog', seq: events.length + at, time: events.at(-1)?.time ?? header.createdAt },
    data: catalogEntry(child),
  }))
  const meta = Object.fromEntries(
    Object.entries(header).filter(([key, value]) => key !== 'type' && value !== undefined),
  )
  const stored = await service(ctx, 'sessionPersistence').create(meta, { inheritedEventCount })
  try {
    await stored.append([...events, ...catalog])
    await stored.flush()
  } finally {
    await stored.close()
  }
}

/**
 * Where a conversation exists before any request, DSH would leave the system prompt that it finds, even an empty one,
 * and send its own as a late update. Starting a series of requests has it replaced.
 */
function startAfresh(ctx: Context) {
  ctx.on('agent/pre-step', async ({ agent }, next) => {
    const session = agent.session as Session & { requestHeader?(): unknown }
    const isFirstRequest = session.surface.nodes.length > 0 && session.requestHeader?.() === undefined
    const decision = (await next()) as { kind: string }
    return isFirstRequest && decision.kind === 'enter' ? { ...decision, startsRequestSeries: true } : decision
  })
}

export function foreignLogs(ctx: Context): Pick<HostAdapter, 'saveFile' | 'addSubagents' | 'uploadsLogs'> {
  startAfresh(ctx)
  return {
    saveFile: (data, name) => service(ctx, 'attachments').saveFile({ data, name }),
    async addSubagents(sessionId, logs) {
      const childrenOf = (id: string) => logs.filter(({ header }) => header.parentSession === id)
      for (const log of logs) await store(ctx, log, childrenOf(log.header.id))
      for (const child of childrenOf(sessionId))
        ctx.sessions.get(sessionId)?.append('subagent/catalog', catalogEntry(child))
    },
    uploadsLogs() {
      const rows = [...(service(ctx, 'loader').entries?.() ?? [])].filter(({ options }) => options.name === UPLOADER)
      // A DSH on which the uploader cannot be found is taken to upload.
      return !rows.length || rows.some(({ fiber }) => fiber && fiber.config?.enabled?.get?.() !== false)
    },
  }
}
