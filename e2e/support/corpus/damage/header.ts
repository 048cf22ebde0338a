// A bad header, and files that hold no log to repair.
import { editFrames, forked, remove } from '../edits.ts'
import { fileName, zframe } from '../storage.ts'

const hopeless = (log, bytes) => ({ ...log, bytes, rows: [], expect: 'refuse' })
const withHeader = (log, fields) => ({ ...log, header: { ...log.header, ...fields } })

export const emptyFile = (log) => hopeless(log, Buffer.alloc(0))
export const allZeros = (log) => hopeless(log, Buffer.alloc(8192))
export const aPhoto = (log, rng) =>
  hopeless(log, Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), rng.bytes(4000)]))

export function someOtherJsonl(log) {
  const rows = [
    { level: 'info', msg: 'listening' },
    { level: 'warn', msg: 'slow' },
  ]
  return hopeless(log, zframe(rows))
}

export const futureVersion = (log) =>
  log.version < 4 ? null : { ...withHeader(log, { version: 9 }), name: fileName(9), expect: 'refuse' }

export const corruptHeaderFrame = (log, rng) =>
  editFrames(log, ([header]) => {
    rng.bytes(40).copy(header.bytes, 20)
    header.rows = []
  })

/** The header is gone, and at times the first writes with it. */
export const missingHeader = (log, rng) => editFrames(log, (frames) => frames.splice(0, rng.pick([1, 1, 2, 3])))

export function headerLacksField(log) {
  delete log.header.delegationDepth
  return log
}

export const headerRetiredFields = (log) =>
  withHeader(log, log.version < 2 ? { sandboxMode: 'workspace-write' } : { seedLength: 0 })

/** One field has a value of the wrong type, or belongs to another version. */
export function headerFieldOfWrongKind(log, rng) {
  const foreign = log.version < 2 ? { isSeeded: false } : { isSeeded: undefined }
  const createdAt = new Date(log.header.createdAt).toISOString()
  return withHeader(log, rng.pick([foreign, { createdAt }, { delegationDepth: null }, { cwd: 'projects/demo' }]))
}

/** Migration to v3 renames the preset `code` to `ptc`; a later log that still names it cannot be resumed. */
export const retiredPreset = (log) => (log.version < 3 ? null : withHeader(log, { agentPreset: 'code' }))

export function seedBoundaryLost(log, rng) {
  const fork = forked(log, rng)
  if (log.version < 2) return withHeader(fork, { seedLength: fork.events.length + 50 })
  return remove(fork, ...fork.events.filter(({ data }) => data.inherited))
}
