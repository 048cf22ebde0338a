import type { KnownEventTypes } from './engine/api/event-types.ts'
import { startEngine, useEventTypes, useSecondCore } from './engine/index.ts'
import { zstdWasm } from './zstd-wasm.ts'

/** Inside DSH, the page sends this before its first call. */
export interface EventTypesMessage {
  eventTypes: KnownEventTypes | null
}

/** Every worker that runs the engine calls this once. */
export function startInBrowser() {
  addEventListener('message', ({ data }: MessageEvent<Partial<EventTypesMessage>>) => {
    if (data.eventTypes) useEventTypes(data.eventTypes)
  })
  useSecondCore(() => new Worker(new URL('./second-core.worker.ts', import.meta.url), { type: 'module' }))
  return startEngine(zstdWasm)
}
