import { join } from 'node:path'
import manifest from '../package.json' with { type: 'json' }
import { isKnownVersion } from '../workers/engine/format/versions.ts'
import type { HostAdapter } from './adapter.ts'
import type { Feature, FeatureName, Status } from './protocol/status.ts'

export function statusOf(dsh: HostAdapter): Status {
  const { version, hasCommands, editTool } = dsh.facts()
  const feature = (name: FeatureName, ...reasons: (Feature['off'] | false)[]): Feature => ({
    name,
    off: reasons.find((reason) => reason !== false),
  })
  const unlessWritable = !isKnownVersion(dsh.formatVersion) && 'unknown-format'

  return {
    forgeVersion: manifest.version,
    dshVersion: version,
    adapter: dsh.name,
    formatVersion: dsh.formatVersion,
    runtime: `Node ${process.versions.node}, ${process.platform} ${process.arch}`,
    program: join(import.meta.dirname, '../cli/message-forge.js'),
    features: [
      feature('retry', unlessWritable),
      feature('edits', unlessWritable),
      feature('rollback', unlessWritable),
      feature('logs', dsh.sessionsFolder() === undefined && 'lacking'),
      feature('import', unlessWritable),
      feature('archive', !dsh.archive() && 'lacking'),
      feature('commands', !hasCommands && 'lacking'),
      {
        ...feature('editTool', editTool.problem !== undefined && 'failed', !editTool.isLoaded && 'not-loaded'),
        detail: editTool.problem,
      },
    ],
  }
}
