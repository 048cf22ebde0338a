// The entry of both threads: the store's own, and the helper that it starts for large workspaces.
import { type MessagePort, parentPort, Worker, workerData } from 'node:worker_threads'
import { expose } from 'comlink'
// A port's own `addEventListener` would load Node's whole fetch library.
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js'
import { Lookahead, serveLookahead } from './capture/lookahead.ts'
import { createEngine } from './engine.ts'
import type { Settings } from './settings.ts'

const start = workerData as { settings: Settings; port: MessagePort } | undefined

if (start) {
  const engine = createEngine(start.settings, new Lookahead(() => new Worker(import.meta.filename)))
  expose(engine, nodeEndpoint(start.port))
} else if (parentPort) serveLookahead(parentPort)
