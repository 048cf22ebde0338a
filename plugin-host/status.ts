import { join } from 'node:path'
import manifest from '../package.json' with { type: 'json' }
import { isKnownVersion } from '../workers/engine/format/versions.ts'
import type { HostAdapter } from './adapter.ts'
import type { EndpointName } from './protocol/index.ts'
import type { Feature, FeatureName, Status } from './protocol/status.ts'

/** A feature has started if its endpoint has a handler. */
export function statusOf(dsh: HostAdapter, handlers: Partial<Record<EndpointName, unknown>>): Status {
  const { version, hasCommands, editTool } = dsh.facts()
  const feature = (name: FeatureName, ...reasons: (Feature['off'] | false)[]): Feature => ({
    name,
    off: reasons.find((reason) => reason !== false),
  })
  const unlessStarted = (endpoint: EndpointName) => !handlers[endpoint] && 'failed'
  const unlessWritable = !isKnownVersion(dsh.formatVersion) && 'unknown-format'

  return {
    forgeVersion: manifest.version,
    dshVersion: version,
    adapter: dsh.name,
    formatVersion: dsh.formatVersion,
    runtime: `Node ${process.versions.node}, ${process.platform} ${process.arch}`,
    program: join(import.meta.dirname, '../cli/message-forge.js'),
    features: [
      feature('retry', unlessStarted('turn.retry'), unlessWritable),
      feature('edits', unlessStarted('edits.apply'), unlessWritable),
      feature('rollback', unlessStarted('rollback.apply'), unlessWritable),
      feature('logs', unlessStarted('logs.list'), dsh.sessionsFolder() === undefined && 'lacking'),
      feature('import', unlessStarted('logs.import'), unlessWritable),
      feature('archive', !dsh.archive() && 'lacking'),
      feature('commands', !hasCommands && 'lacking'),
      {
        ...feature('editTool', editTool.problem !== undefined && 'failed', !editTool.isLoaded && 'not-loaded'),
        detail: editTool.problem,
      },
    ],
  }
}
