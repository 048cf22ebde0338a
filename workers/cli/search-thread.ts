// The entry of each further thread of `search` and `list`.
import { once } from 'node:events'
import { type MessagePort, parentPort } from 'node:worker_threads'
import { startEngine } from '../engine/container/zstd.ts'
import { searchFiles, type SearchJob } from './search-files.ts'

const port = parentPort as MessagePort
const [[job]] = await Promise.all([once(port, 'message') as Promise<[SearchJob]>, startEngine()])
port.postMessage(await searchFiles(job))
