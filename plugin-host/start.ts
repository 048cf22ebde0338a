import { join } from 'node:path'
import type { HostAdapter } from './adapter.ts'
import { Lineage } from './attempts/lineage.ts'
import { dispatcher } from './dispatch.ts'
import { FEATURES } from './features.ts'
import { openStore } from './rollback/open-store.ts'
import { statusOf } from './status.ts'
import { attempt } from './warn.ts'

/** A feature that fails to start leaves the others running. */
export function start(dsh: HostAdapter, config: unknown) {
  const checkpoints = openStore(dsh.dataFolder, config)
  dsh.onDispose(() => checkpoints.close())
  const host = { dsh, config, checkpoints, lineage: new Lineage(join(dsh.dataFolder, 'attempts')) }
  const handlers: object = { 'status.get': () => statusOf(dsh, handlers) }
  for (const feature of FEATURES) attempt(feature.name, () => Object.assign(handlers, feature(host)))
  dsh.serveCalls(dispatcher(handlers))
  attempt('the workbench', () => dsh.serveApp(join(import.meta.dirname, '../app')))
}
