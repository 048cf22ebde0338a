import { join } from 'node:path'
import manifest from '../package.json' with { type: 'json' }
import { isKnownVersion } from '../workers/engine/host.ts'
import type { HostAdapter } from './adapter.ts'
import type { CheckpointStore } from './checkpoints/index.ts'
import type { Feature, FeatureName, Status } from './protocol/status.ts'

export async function statusOf(dsh: HostAdapter, checkpoints: CheckpointStore): Promise<Status> {
  const { version, canBranch, canAppend, hasCommands, editTool } = dsh.facts()
  const feature = (name: FeatureName, ...reasons: (Feature['off'] | false)[]): Feature => ({
    name,
    off: reasons.find((reason) => reason !== false),
  })
  const unlessWritable = isKnownVersion(dsh.formatVersion) ? !(canBranch && canAppend) && 'lacking' : 'unknown-format'
  const store = await checkpoints.usage()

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
      { ...feature('rollback', unlessWritable, !store.ok && 'failed'), detail: store.ok ? undefined : store.code },
      feature('handOver', unlessWritable, !dsh.activities()?.moveReminder && 'lacking'),
      feature('logs', dsh.sessionsFolder() === undefined && 'lacking'),
      feature('import', unlessWritable),
      feature('archive', !dsh.archive() && 'lacking'),
      ...(dsh.storedSessions ? [feature('delete', !(dsh.storedSessions() && dsh.sessionsFolder()) && 'lacking')] : []),
      feature('commands', !hasCommands && 'lacking'),
      {
        ...feature('editTool', editTool.problem !== undefined && 'failed', !editTool.isLoaded && 'not-loaded'),
        detail: editTool.problem,
      },
    ],
  }
}
