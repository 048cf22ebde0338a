// Lends the engine a thread for large logs. This file is also that thread's entry.
import { isMainThread, MessageChannel, type MessagePort, Worker, workerData } from 'node:worker_threads'
// A port's own `addEventListener` would load Node's whole fetch library, which takes 40 ms in each thread.
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js'
import { serveSecondCore, startEngine, useSecondCore } from '../engine/index.ts'
// Teaches both threads to pass files that stay on disk.
import './disk-blob.ts'

export async function withSecondCore<Result>(job: () => Promise<Result>) {
  const threads: Worker[] = []
  useSecondCore(() => {
    const { port1, port2 } = new MessageChannel()
    threads.push(new Worker(import.meta.filename, { workerData: port2, transferList: [port2] }))
    return nodeEndpoint(port1)
  })
  try {
    return await job()
  } finally {
    for (const thread of threads) await thread.terminate()
  }
}

const makeDetector = async () => new (await import('../engine/share/secrets/detector.ts')).Detector()

if (!isMainThread) serveSecondCore(startEngine(), nodeEndpoint(workerData as MessagePort), makeDetector)
