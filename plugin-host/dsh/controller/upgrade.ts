// Brings a log of an older format up to date, with the steps that DSH itself runs on its stored sessions.
import type { SessionLog } from '../../adapter.ts'
import { headerOf, type Session } from '../core/api.ts'

export interface Catalog {
  createRestore(
    header: object,
    options: { recovery: 'strict'; validation: 'current' },
  ): { decodeRow(row: object): void; finish(): { header: Session['header']; events: SessionLog['events'] } }
}

interface CatalogPackage {
  /** The upgrade must be told of the session's subagents. A new session has none. */
  createSessionFormatCatalogWithChildren(children: []): Catalog
}

const PACKAGE_NAME = '@deepseek-ai/dsh-session-format-catalog'

export async function upgrade(log: SessionLog): Promise<SessionLog> {
  const formats = (await import(/* @vite-ignore */ PACKAGE_NAME)) as CatalogPackage
  const catalog = formats.createSessionFormatCatalogWithChildren([])
  const restore = catalog.createRestore(log.header, { recovery: 'strict', validation: 'current' })
  for (const event of log.events) restore.decodeRow(event)
  const { header, events } = restore.finish()
  return { header: headerOf(header), events }
}
