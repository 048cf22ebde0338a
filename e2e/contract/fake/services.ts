// The Host services of a DSH with a session controller, from their published signatures.
import { createHash } from 'node:crypto'
import { globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathOf } from '../../../workers/engine/format/location.ts'
import { fileName, zframe } from '../../corpus/storage.ts'
import { readRows } from '../../judge/judge.ts'
import { buildModelCatalog, nextModelOf } from '../published/code.ts'
import { Agent } from './agent.ts'
import { Session } from './session.ts'

export interface Release {
  name: string
  formatVersion: number
  /** The signatures of 0.1.7, and not those of 0.1.5. */
  isLater: boolean
  /** What has changed in the source since 0.1.7. */
  isLatest?: boolean
  /** Services that this composition leaves out. */
  without?: string[]
}

export const DEFAULT_MODEL = { provider: 'deepseek-official', model: 'deepseek-v4-flash' }
const MODELS = [DEFAULT_MODEL.model, 'second', 'blind']

const llm = {
  listProviders: () => [{ id: DEFAULT_MODEL.provider, name: 'DeepSeek' }],
  listModels: async () => MODELS.map((id) => ({ id, name: id })),
  resolveCallConfig: async (choice) =>
    MODELS.includes(choice.model) && choice.provider === DEFAULT_MODEL.provider
      ? choice
      : Promise.reject(new Error('no such model')),
  resolveModelInfo: async (_, model) => ({ inputModalities: model === 'blind' ? ['text'] : ['text', 'image'] }),
}

function storage(root: string, version: number) {
  return {
    save({ header, events }) {
      const path = join(root, ...pathOf(header))
      mkdirSync(dirname(path), { recursive: true })
      writeFileSync(path, Buffer.concat([zframe([{ type: 'session', delegationDepth: 0, ...header }]), zframe(events)]))
    },
    load(id: string) {
      const [path] = globSync(`*/${id}/${fileName(version)}`, { cwd: root })
      if (!path) throw new Error(`session "${id}" not found`)
      const {
        header: { type, ...meta },
        rows,
      } = readRows(readFileSync(join(root, path)), true)
      return { meta, events: rows }
    },
  }
}

function workspaceRegistry(path: string, { isLater }: Release) {
  const workspace = {
    id: 'workspace',
    title: 'workspace',
    path,
    sessionIds: [],
    attachSession: async (id) => void workspace.sessionIds.push(id),
  }
  const registry = {
    archivedSessionIds: [],
    list: () => [workspace],
    resolveByPath: async (other) => (other === path ? workspace : undefined),
    archiveSession: async (id) => void registry.archivedSessionIds.push(id),
  }
  const keep = async (archivedSessionIds) => void Object.assign(registry, { archivedSessionIds })
  return Object.assign(
    registry,
    isLater
      ? { unarchiveSession: (id) => keep(registry.archivedSessionIds.filter((other) => other !== id)) }
      : {
          enqueueOperation: (job) => job(),
          requireState: () => registry,
          setState: (state) => keep(state.archivedSessionIds),
        },
  )
}

function attachments() {
  const stored = new Map()
  function save({ data, mediaType, name }) {
    const attachmentId = `sha256:${createHash('sha256').update(data).digest('hex')}`
    stored.set(attachmentId, data)
    return { attachmentId, mediaType, name, bytes: data.length, width: 1, height: 1 }
  }
  return {
    saveImages: async (images) => images.map(save),
    readImage: async (ref) =>
      stored.has(ref.attachmentId) ? { ref, data: stored.get(ref.attachmentId) } : Promise.reject(new Error('gone')),
  }
}

export function servicesOf(ctx, release: Release, { home, workspace, modelUrl }) {
  const { formatVersion: version, isLater, isLatest } = release
  const root = join(home, 'sessions')
  const disk = storage(root, version)
  const live = new Map<string, Agent>()
  const headerOf = (id: string, meta = {}) => ({ version, id, createdAt: Date.now(), isSeeded: false, ...meta })
  const flush = async (session: Session) => disk.save({ header: session.header, events: session.snapshotEvents() })
  const mount = async (agentCtx) => void agentCtx.tools.push({ name: 'write', input_schema: {} })

  async function publish(session: Session, route, setup) {
    const agent = new Agent(ctx, session, route, modelUrl)
    await setup({ tools: agent.tools, ...(!isLater && { agent }) }, ...(isLater ? [agent] : []))
    session.onEvent = (event) => ctx.emit('session/event', session, event)
    live.set(session.id, agent)
    return { agent }
  }
  function resume(id: string) {
    const { meta, events } = disk.load(id)
    return publish(new Session(meta, events), nextModelOf(events) ?? DEFAULT_MODEL, mount)
  }
  const inspect = async (id: string) => {
    const session = live.get(id)?.session
    return session ? { meta: session.header, events: session.snapshotEvents() } : disk.load(id)
  }

  return {
    sessions: {
      get: (id) => live.get(id)?.session,
      prepare: (id) => new Session(headerOf(id), []),
      flush,
      messageProjections: [{ type: 'image/offload' }],
    },
    agents: {
      get: (id) => live.get(id),
      list: () => [...live.values()],
      async create({ sessionId, seed, inheritedEventCount, meta, agentOptions, setup }) {
        if (meta.isSeeded && inheritedEventCount !== seed.length)
          throw new Error('seeded session requires an inherited event count')
        const session = Session.create(sessionId, seed, headerOf(sessionId, meta), undefined, ['image/offload'])
        if (seed) session.append('session/end-seed', meta.isSeeded ? { inherited: true } : {})
        return publish(session, agentOptions, setup)
      },
    },
    sessionController: {
      ...(!isLatest && { inspect }),
      resolveAgent: async (id) =>
        live.has(id) ? { agent: live.get(id) } : Promise.try(resume, id).catch((error) => ({ error })),
      modelCatalog: () => buildModelCatalog({ llm }, DEFAULT_MODEL),
    },
    sessionQuery: {
      async observeSession(id) {
        const { meta, events } = await inspect(id)
        const observation = { header: meta, events, [Symbol.dispose]: () => delete observation.events }
        return observation
      },
    },
    llm,
    agentDefaultModel: { currentSelection: () => DEFAULT_MODEL },
    agentPresets: { resolve: async (id = 'standard') => ({ id }), mount },
    sessionPersistence: { root },
    sessionTitle: {
      rename: (session, title) => session.append('session/title', { title, messageSeqs: [], source: { kind: 'user' } }),
    },
    commands: {
      registered: [],
      register(command) {
        this.registered.push(command)
      },
    },
    jobs: isLater
      ? {
          events: {},
          running: [],
          list(caller) {
            return this.running.map((job) => ({ ...job, owner: job.owner === caller ? caller : undefined }))
          },
        }
      : {
          running: [],
          list(caller) {
            return this.running.map(({ owner, ...job }) => ({
              ...job,
              ownerSession: owner === caller.id ? owner : undefined,
            }))
          },
        },
    workspaceRegistry: workspaceRegistry(workspace, release),
    attachments: attachments(),
  }
}
