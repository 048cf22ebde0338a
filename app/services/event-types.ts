import type { KnownEventTypes } from '../../workers/engine/api/event-types.ts'
import { bridge, callHost } from './host.ts'

let asked: Promise<KnownEventTypes | null> | undefined

/** Undefined outside DSH. If DSH does not answer, the engine's own list stands in, and the next caller asks again. */
export function dshEventTypes() {
  if (!bridge) return undefined
  return (asked ??= callHost('status.eventTypes', {}).catch(() => {
    asked = undefined
    return null
  }))
}
