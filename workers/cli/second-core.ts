// Lends the engine a thread for large logs. This file is also that thread's entry.
import { isMainThread, MessageChannel, type MessagePort, Worker, workerData } from 'node:worker_threads'
import type { Endpoint } from 'comlink'
import { serveSecondCore, startEngine, useSecondCore } from '../engine/index.ts'
// Teaches both threads to pass files that stay on disk.
import './disk-blob.ts'

const asEndpoint = (port: MessagePort) => port as unknown as Endpoint

export async function withSecondCore<Result>(job: () => Promise<Result>) {
  const threads: Worker[] = []
  useSecondCore(() => {
    const { port1, port2 } = new MessageChannel()
    threads.push(new Worker(import.meta.filename, { workerData: port2, transferList: [port2] }))
    return asEndpoint(port1)
  })
  try {
    return await job()
  } finally {
    for (const thread of threads) await thread.terminate()
  }
}

if (!isMainThread) serveSecondCore(startEngine(), asEndpoint(workerData as MessagePort))
