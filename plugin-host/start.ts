import { join } from 'node:path'
import sirv from 'sirv'
import type { HostAdapter } from './adapter.ts'
import { Lineage } from './attempts/lineage.ts'
import { dispatcher } from './dispatch.ts'
import { FEATURES } from './features.ts'
import { openStore } from './rollback/open-store.ts'
import { attempt } from './warn.ts'

const APP_PATH = '/message-forge'

/** A feature that fails to start leaves the others running. */
export function start(dsh: HostAdapter, config: unknown) {
  const checkpoints = openStore(dsh.dataFolder, config)
  dsh.onDispose(() => checkpoints.close())
  const host = { dsh, config, checkpoints, lineage: new Lineage(join(dsh.dataFolder, 'attempts')) }
  const handlers = {}
  for (const feature of FEATURES) attempt(feature.name, () => Object.assign(handlers, feature(host)))
  dsh.serveCalls(dispatcher(handlers))
  // sirv lists the folder once, and serves only what is on that list.
  attempt('the workbench', () =>
    dsh.serveFiles?.(APP_PATH, sirv(join(import.meta.dirname, '../app'), { etag: true, maxAge: 0 })),
  )
}
