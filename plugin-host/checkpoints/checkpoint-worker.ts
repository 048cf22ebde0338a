// The entry of both threads: the store's own, and the helper that it starts for large workspaces.
import { type MessagePort, parentPort, Worker, workerData } from 'node:worker_threads'
import { type Endpoint, expose } from 'comlink'
import { Lookahead, serveLookahead } from './capture/lookahead.ts'
import { createEngine } from './engine.ts'
import type { Settings } from './settings.ts'

const start = workerData as { settings: Settings; port: MessagePort & Endpoint } | undefined

if (start) expose(createEngine(start.settings, new Lookahead(() => new Worker(import.meta.filename))), start.port)
else if (parentPort) serveLookahead(parentPort)
