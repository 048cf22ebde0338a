// Every log in DSH's sessions folder with its health. Verdicts are kept until their file changes.
import { proxy } from 'comlink'
import { get, set } from 'idb-keyval'
import { onScopeDispose, shallowReactive, shallowRef } from 'vue'
import type { LogFile } from '../../../plugin-host/protocol/logs.ts'
import { database } from '../../../workers/database.ts'
import type { Impact } from '../../../workers/engine/api/codes.ts'
import type { Health, Refusal } from '../../../workers/engine/api/types.ts'
import { entryOfLog, readDshLog } from '../../services/dsh-logs.ts'
import { type EngineWorker, withWorker } from '../../services/engine.ts'
import { callHost, HostRefused } from '../../services/host.ts'
import { hintsOf } from '../../services/library.ts'
import { notifyFailure } from '../../services/notices.ts'
import { worstImpact } from '../../services/problems.ts'

const CACHE_KEY = ['session-verdicts']
/** This script's name changes with each build, and another build may judge differently. */
const BUILD = import.meta.url

export interface Verdict {
  health: Health
  /** The file is no log at all. */
  refusal?: Refusal
  impact?: Impact
  title?: string
  /** Attempts share a title, and this tells them apart. */
  lastPrompt?: string
  cwd?: string
  turns?: number
  isSubagent?: boolean
}

export const stampOf = ({ place, bytes, modifiedAt }: LogFile) => [...place, bytes, modifiedAt].join('/')

async function judge(worker: EngineWorker, log: LogFile): Promise<Verdict> {
  const [entry, file] = [entryOfLog(log), await readDshLog(log.place)]
  const outcome = await worker.call((api) =>
    api.diagnose(
      entry.id,
      file,
      hintsOf(entry),
      proxy(() => undefined),
    ),
  )
  if (!outcome.ok) return { health: 'damaged', refusal: outcome.refusal }
  const { health, title, turns, header } = outcome.value
  return {
    health,
    impact: worstImpact(outcome.value),
    title: title || turns[0]?.preview,
    lastPrompt: turns.findLast(({ preview }) => preview)?.preview,
    cwd: header.cwd,
    turns: turns.length,
    isSubagent: header.origin === 'subagent',
  }
}

export function useSurvey() {
  const logs = shallowRef<LogFile[]>()
  const verdicts = shallowReactive(new Map<string, Verdict>())
  const isChecking = shallowRef(true)
  const leaving = new AbortController()

  async function check(all: LogFile[], worker: EngineWorker) {
    for (const log of all.filter((each) => !verdicts.has(stampOf(each)))) {
      try {
        verdicts.set(stampOf(log), await judge(worker, log))
      } catch (error) {
        // A file that cannot be read stays unchecked, and does not hold up the others.
        if (!(error instanceof HostRefused) || error.refusal.code === 'unreachable') throw error
      }
    }
  }

  // The cache only saves time.
  const save = () => set(CACHE_KEY, { build: BUILD, verdicts: new Map(verdicts) }, database).catch(console.warn)

  async function survey() {
    const cached = await get<{ build: string; verdicts: Map<string, Verdict> }>(CACHE_KEY, database).catch(
      () => undefined,
    )
    const all = (logs.value = await callHost('logs.list', {}))
    for (const stamp of cached?.build === BUILD ? all.map(stampOf) : []) {
      const verdict = cached?.verdicts.get(stamp)
      if (verdict) verdicts.set(stamp, verdict)
    }
    await withWorker(leaving.signal, (worker) => check(all, worker)).finally(save)
  }

  void survey()
    .catch(notifyFailure)
    .finally(() => (isChecking.value = false))
  onScopeDispose(() => leaving.abort())
  return { logs, verdicts, isChecking }
}
