// DSH ties a subagent to its parent by both ids. The subagent's header names one, and its descriptor says how it runs.
// The parent's catalog names the other, and repeats enough that either log can make up for what the other has lost.
import type { SessionRow } from '../api/folder.ts'
import type { Header } from '../api/types.ts'
import type { Entry } from '../format/events.ts'
import { isObject, type JsonObject } from '../json.ts'

/** For an older parent, DSH lists the subagents that it finds when it upgrades the log. */
const CATALOG_VERSION = 4
/** The tools that are kept from a subagent to hold it in. DSH refuses a filter that names just any tool. */
const GUARDED_TOOLS = ['bash', 'pwsh', 'write', 'edit', 'web_fetch', 'web_search']

/** What one log says of its ties. */
export class Links {
  readonly catalog = new Map<unknown, JsonObject>()
  descriptor?: JsonObject
  /** Of the latest request, which shows what a lost descriptor chose. A check keeps this for every log of a folder. */
  request?: { provider: string; model: string; guardedTools: string[] }

  add(entry: Entry) {
    const data = entry.data as JsonObject
    if (entry.inherited) return
    if (entry.type === 'subagent/catalog') this.catalog.set(data.childId, data)
    if (entry.type === 'subagent/descriptor') this.descriptor ??= data
    if (entry.kind !== 'request/header') return
    const { config, tools = [] } = entry.data.header
    const guardedTools = GUARDED_TOOLS.filter((name) => tools.some((tool) => isObject(tool) && tool.name === name))
    this.request = { provider: config.provider, model: config.model, guardedTools }
  }
}

interface Linked {
  row: SessionRow
  header: Header
  links: Links
}

/** What DSH wakes a subagent with. */
function setupOf(child: Links, parent: Links) {
  const config = child.request ?? parent.request
  const deny = parent.request?.guardedTools.filter((name) => !child.request?.guardedTools.includes(name)) ?? []
  return {
    ...(config && { agentProvider: config.provider, agentModel: config.model }),
    ...(deny.length > 0 && { toolFilter: { deny } }),
  }
}

/** Gives each of the two what the other still knows of it. */
function mendTie(parent: Linked, child: Linked) {
  const listed = parent.links.catalog.get(child.header.id)
  const { mode, label } = listed ?? child.links.descriptor ?? {}
  if (listed && child.header.origin !== 'subagent') {
    const { id: parentSession, delegationDepth } = parent.header
    const createdAt = Number(listed.childCreatedAt)
    child.row.lostOrigin = { origin: 'subagent', parentSession, delegationDepth: delegationDepth + 1, createdAt }
  }
  if (mode !== 'one-shot' && mode !== 'continuable') return
  const named = { mode, ...(label !== undefined && { label }) }
  const add = ({ row }: Linked, type: string, data: JsonObject) => (row.lostEvents ??= []).push({ type, data })
  if (!listed && parent.header.version >= CATALOG_VERSION)
    add(parent, 'subagent/catalog', {
      version: 0,
      ...named,
      childId: child.header.id,
      childCreatedAt: child.header.createdAt,
    })
  if (child.links.descriptor) return
  const provider = child.header.isSeeded ? 'fork' : 'spawn'
  const setup = mode === 'continuable' && setupOf(child.links, parent.links)
  add(child, 'subagent/descriptor', { version: 3, ...named, provider, ...setup })
}

/** Marks the sessions whose id a repair must keep, and notes what it can give back of their ties. */
export function markLinks(examined: { row: SessionRow; header?: Header; links: Links }[]) {
  const logs = examined.flatMap(({ row, links, header = row.header }) =>
    header && !row.sameIdAs ? { row, links, header } : [],
  )
  const byId = new Map(logs.map((log) => [log.header.id, log]))
  const byChild = new Map(logs.flatMap((log) => [...log.links.catalog.keys()].map((id) => [id, log])))
  for (const child of logs) {
    const { id, origin, parentSession = '' } = child.header
    const parent = origin === 'subagent' ? byId.get(parentSession) : byChild.get(id)
    if (origin === 'subagent' || parent) child.row.keepsId = true
    if (!parent) continue
    parent.row.keepsId = true
    mendTie(parent, child)
  }
}
