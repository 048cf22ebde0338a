import type { EraseWorkerApi } from '../../../workers/erase.worker.ts'
import { EngineWorker } from '../../services/engine.ts'

export const startWorker = () =>
  new EngineWorker<EraseWorkerApi>(
    new Worker(new URL('../../../workers/erase.worker.ts', import.meta.url), { type: 'module' }),
  )
