// Works for another worker on large logs, and ends with it.
import { serveSecondCore, startEngine } from './engine/index.ts'
import { zstdWasm } from './zstd-wasm.ts'

serveSecondCore(startEngine(zstdWasm), self)
