// A damaged or imported log becomes a new session.
import {
  dataOf,
  type Header,
  importedPreset,
  modelOf,
  type NamedFile,
  rewriteEvents,
  type Transform,
  without,
  withoutRequests,
  withoutSystemPrompts,
  withSoundPrices,
} from '../../workers/engine/host.ts'
import type { HostAdapter, LoggedEvent, SessionLog } from '../adapter.ts'
import { handOver, withLeftBehindNote } from '../attempts/hand-over.ts'
import { partingTurn, shownTurnsOf } from '../attempts/outline.ts'
import { ensureTurn } from '../attempts/sidebar.ts'
import type { Host } from '../host.ts'
import { tryOrWarn, tryOrWarnAsync } from '../warn.ts'
import { storeAttachments } from './import-attachments.ts'
import { adopt, withModel } from './import-subagents.ts'
import { readImport, type Source } from './read-import.ts'

export interface Import extends Source {
  subagents: NamedFile[]
  /** Attachments, named as in DSH's export. */
  media: NamedFile[]
  title?: string
  /** For the new session. */
  id?: string
  /** The session of this DSH whose log it is. */
  originalId?: string
  /** The log was damaged, so the new session takes that one's place, under the same title. */
  isRepair?: boolean
}

const WITHOUT_SETUP = [withoutRequests, withoutSystemPrompts]

/** The log's own model, if this DSH offers it. How hard it thinks is not for someone else's log to say. */
async function modelFor(dsh: HostAdapter, { events }: SessionLog, isOwn: boolean) {
  const [logged, usual] = [modelOf(events), dsh.defaultModel()]
  const offered = (await dsh.models()).find(({ id }) => id === logged?.provider)?.models
  if (!logged || !offered?.some(({ id }) => id === logged.model)) return usual
  if (isOwn) return logged
  const { provider, model } = logged
  return provider === usual.provider && model === usual.model ? usual : { provider, model }
}

async function presetFor(dsh: HostAdapter, { header, events }: SessionLog, isOwn: boolean) {
  const selected = events.findLast(({ type }) => type === 'agent-preset/selected')?.data as
    Pick<Header, 'agentPreset'> | undefined
  const { agentPreset } = selected ?? header
  const preset = isOwn ? agentPreset : importedPreset(agentPreset)
  return preset !== undefined && (await dsh.hasPreset(preset)) ? preset : undefined
}

/** Damage can cost a log its system prompt or its tools, and DSH would carry on without them. */
function hasSetup({ events }: SessionLog) {
  const last = (type: string) => events.findLast((event) => event.type === type)
  const first = dataOf(
    events.find(({ surfaceOp }) => surfaceOp),
    'system/message',
  )
  const { header } = dataOf(last('request/header'), 'request/header') ?? {}
  return Boolean(header?.tools?.length && (header.system ?? first?.message.content.length))
}

function rewritten({ header, events }: SessionLog, transforms: (Transform | false | undefined)[]) {
  const needed = transforms.filter((transform) => typeof transform === 'object')
  if (!needed.length) return withSoundPrices(events)
  return withSoundPrices(
    rewriteEvents(header, events, { makeTransforms: () => needed }).events as unknown as LoggedEvent[],
  )
}

/** `original` is the session whose conversation goes on in the new one: one of this DSH that stays in its workspace. */
export async function importLog(host: Host, request: Import) {
  const { dsh } = host
  const { cwd, title, id = `session-repaired-${crypto.randomUUID()}` } = request
  const main = await readImport(dsh, request)
  const { isOwn } = main
  const model = await modelFor(dsh, main, isOwn)
  const agentPreset = await presetFor(dsh, main, isOwn)
  const { subagents, withNewIds } = await adopt(dsh, main, { ...request, id, agentPreset })
  const withAttachments = await storeAttachments(dsh, [main, ...subagents], request.media, model)

  const kept = rewritten(main, [
    withAttachments,
    withNewIds,
    // The new session is nobody's subagent.
    main.header.origin === 'subagent' && without(({ type }) => type === 'subagent/descriptor'),
    ...(isOwn && hasSetup(main) ? [] : WITHOUT_SETUP),
    !agentPreset && without(({ type }) => type === 'agent-preset/selected'),
  ])
  const original = isOwn && main.header.origin !== 'subagent' ? request.originalId : undefined
  const seed = original ? await withLeftBehindNote(dsh, original, kept) : kept
  const children = subagents.map((log) => ({
    header: log.header,
    events: rewritten(log, [withAttachments, withNewIds, withModel(model), ...WITHOUT_SETUP]),
  }))
  const replaced = request.isRepair ? original : undefined
  const session = await dsh.create({ id, seed, cwd, agentPreset, model }, async (created) => {
    if (title && !replaced) tryOrWarn('naming a session', () => created.rename(title))
    await dsh.addSubagents?.(id, children)
  })
  if (replaced) {
    const turn = partingTurn(seed, shownTurnsOf(seed).at(-1)?.turn ?? 1)
    await tryOrWarnAsync('recording an attempt', () =>
      host.sidebar.add({ sessionId: id, parentId: replaced, turn, kind: 'repair' }),
    )
    await ensureTurn(session)
  }
  if (original) await tryOrWarnAsync('moving the pin and reminders', () => handOver(dsh, original, id))
  return { session, original }
}
