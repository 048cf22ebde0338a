// The subagents of an imported log get new ids, because this DSH may have the old ones, or get them a second time.
import { mapTexts, markChanged, type NamedFile, type Transform } from '../../workers/engine/host.ts'
import type { HostAdapter } from '../adapter.ts'
import { subagentIdsIn } from '../attempts/attachments.ts'
import type { ModelChoice } from '../protocol/shapes.ts'
import { readImport, type ReadLog } from './read-import.ts'

/** An id as DSH makes it, which no other text holds by chance. */
const ID = /(?:session-(?:[a-z]+-)?)?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g

interface Family {
  /** Of the new session. */
  id: string
  cwd: string
  agentPreset?: string
  subagents: NamedFile[]
}

function renaming(newIds: Map<string, string>): Transform {
  const rename = (text: string, key = '') =>
    (/Id$/.test(key) ? newIds.get(text) : undefined) ?? text.replace(ID, (id) => newIds.get(id) ?? id)
  return {
    segment: (entries) =>
      mapTexts(
        // The subagents that come along are listed anew.
        entries.filter(({ type }) => type !== 'subagent/catalog'),
        (text, _, key) => rename(text, key),
      ),
  }
}

/** A subagent is woken with the model that its descriptor names. */
export const withModel = ({ provider, model }: ModelChoice): Transform => ({
  segment(entries) {
    for (const entry of entries) {
      if (entry.kind !== 'other' || entry.type !== 'subagent/descriptor' || entry.data.mode !== 'continuable') continue
      Object.assign(entry.data, { agentProvider: provider, agentModel: model })
      markChanged(entry)
    }
    return entries
  },
})

/** DSH's export also holds the session's forks, which are sessions of their own and stay behind. */
export async function adopt(dsh: HostAdapter, main: ReadLog, { id, cwd, agentPreset, subagents: files }: Family) {
  const waiting = new Map<string, ReadLog>()
  for (const { name, file } of dsh.addSubagents ? files : []) {
    const log = await readImport(dsh, { file, hints: {}, isForeign: true, cwd }, name)
    if (log.header.origin === 'subagent' && log.header.id !== main.header.id) waiting.set(log.header.id, log)
  }
  const newIds = new Map([[main.header.id, id]])
  const family = [{ log: main, id, depth: 0 }]
  const subagents: ReadLog[] = []
  for (const parent of family) {
    const listed = new Set(subagentIdsIn(parent.log))
    for (const [oldId, log] of waiting) {
      // A subagent that is a fork has inherited the list of its siblings.
      const isListed = parent.depth === 0 && listed.has(oldId)
      if (log.header.parentSession !== parent.log.header.id && !isListed) continue
      const child = { log, id: crypto.randomUUID(), depth: parent.depth + 1 }
      const header = {
        ...log.header,
        id: child.id,
        parentSession: parent.id,
        delegationDepth: child.depth,
        agentPreset,
      }
      waiting.delete(oldId)
      newIds.set(oldId, child.id)
      family.push(child)
      subagents.push({ ...log, header })
    }
  }
  return { subagents, withNewIds: subagents.length ? renaming(newIds) : undefined }
}
