import { startEngine, useSecondCore } from './engine/index.ts'
import { zstdWasm } from './zstd-wasm.ts'

/** Every worker that runs the engine calls this once. */
export function startInBrowser() {
  useSecondCore(() => new Worker(new URL('./second-core.worker.ts', import.meta.url), { type: 'module' }))
  return startEngine(zstdWasm)
}
