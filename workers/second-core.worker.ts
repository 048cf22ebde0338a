// Works for another worker on large logs, and ends with it.
import { serveSecondCore, startEngine } from './engine/index.ts'
import { zstdWasm } from './zstd-wasm.ts'

const makeDetector = async () => new (await import('./engine/share/secrets/detector.ts')).Detector()

serveSecondCore(startEngine(zstdWasm), self, makeDetector)
