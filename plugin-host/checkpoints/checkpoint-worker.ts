import { type MessagePort, workerData } from 'node:worker_threads'
import { type Endpoint, expose } from 'comlink'
import { createEngine } from './engine.ts'
import type { Settings } from './settings.ts'

const { settings, port } = workerData as { settings: Settings; port: MessagePort & Endpoint }

expose(createEngine(settings), port)
