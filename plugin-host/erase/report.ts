// What a search found, as the user sees it.
import { basename, dirname, relative, sep } from 'node:path'
import type { Eraser } from '../../workers/engine/host.ts'
import { conversationOf } from '../attempts/conversations.ts'
import type { Host } from '../host.ts'
import type { Refusal } from '../protocol/endpoint.ts'
import type { SecretPlace, SecretReport } from '../protocol/erase.ts'
import { sessionsOnDisk } from '../sessions/on-disk.ts'
import { trashFolderOf } from '../trash/folder.ts'
import { titleOfSession } from '../trash/preview.ts'
import { whyInUse } from '../trash/refusals.ts'
import { listTrash } from '../trash/trash.ts'
import { attachmentIdOf, type Findings, type Holder } from './search.ts'

const KEPT = new Set<SecretPlace['kind']>(['workspace', 'settings', 'image', 'foreign'])

export const isErasable = ({ kind }: Pick<Holder, 'kind'>) => !KEPT.has(kind)

export interface Asking {
  eraser: Eraser
  sessionId?: string
  /** By path, why a file could not be erased. */
  failures?: ReadonlyMap<string, Refusal>
}

export async function reportOf(
  host: Host,
  all: Findings[],
  { eraser, sessionId, failures }: Asking,
): Promise<SecretReport> {
  const { dsh } = host
  const [sessions, trash] = await Promise.all([sessionsOnDisk(dsh), listTrash(dsh)])
  const family = sessionId ? (await conversationOf(host, sessionId)).attempts : []
  const entryIdOf = (path: string) => relative(trashFolderOf(dsh), path).split(sep)[0]

  function keyOf({ kind, path, sessionId: id }: Holder) {
    if (kind === 'cache' || kind === 'work') return kind
    return id ?? (kind === 'trash' ? entryIdOf(path) : kind === 'attachment' && attachmentIdOf(path)) ?? path
  }

  async function aboutSession(id: string): Promise<Partial<SecretPlace>> {
    const relation = family.includes(id) ? 'attempt' : sessions.get(id)?.ownerId ? 'subagent' : undefined
    const name = (await titleOfSession(dsh, id)) ?? id
    return { name, relation: id === sessionId ? 'this' : relation, refusal: (await whyInUse(dsh, id))?.refusal }
  }

  async function placeOf([first, ...others]: Holder[]): Promise<SecretPlace[]> {
    if (!first) return []
    const { kind, path } = first
    const files = [first, ...others]
    const place = {
      kind,
      name: path,
      isKept: !isErasable(first),
      copies: files.reduce((sum, { copies }) => sum + copies, 0),
    }
    const failure = files.map((file) => failures?.get(file.path)).find(Boolean)
    const about: Partial<SecretPlace> = first.sessionId ? await aboutSession(first.sessionId) : {}
    if (first.sessionId) about.files = files.map((file) => basename(file.path))
    else if (kind === 'cache' || kind === 'work') about.name = dirname(path)
    else if (kind === 'trash') about.name = trash.find(({ entryId }) => entryId === entryIdOf(path))?.title ?? path
    else if (kind === 'attachment') {
      // Its names are links to one file.
      about.copies = first.copies
      about.name = files.map((file) => basename(file.path)).find((name) => !attachmentIdOf(name)) ?? path
    }
    return [{ ...place, ...about, refusal: failure ?? about.refusal }]
  }

  const places: SecretPlace[] = []
  const holders = all.flatMap((findings) => findings.holders)
  for (const group of Map.groupBy(holders, (holder) => keyOf(holder) || holder.path).values())
    places.push(...(await placeOf(group)))
  const { copies = 0, historyEntries = 0, paths, workspaces = [] } = all[0]?.stored ?? {}
  if (copies) places.push({ kind: 'checkpoints', name: workspaces.join(', '), copies, files: paths, isKept: false })
  if (historyEntries) places.push({ kind: 'history', name: '', copies: historyEntries, isKept: false })

  const rank = ({ kind, relation }: SecretPlace) => (relation === 'this' ? 0 : kind === 'session' ? 1 : 2)
  places.sort((a, b) => rank(a) - rank(b))
  for (const place of places) if (place.kind === 'session') place.name = eraser.maskEnd(eraser.mask(place.name))
  return eraser.maskRecord({ places, unsearched: all.flatMap(({ unsearched }) => unsearched) }) as SecretReport
}
