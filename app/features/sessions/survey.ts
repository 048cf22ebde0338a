// Every log in DSH's sessions folder with its health. Verdicts are kept until their file changes.
import { proxy } from 'comlink'
import { get, set } from 'idb-keyval'
import { onScopeDispose, shallowReactive, shallowRef } from 'vue'
import type { LogFile } from '../../../plugin-host/protocol/logs.ts'
import { database } from '../../../workers/database.ts'
import { type Impact, isBeyondRepair, type Release } from '../../../workers/engine/api/codes.ts'
import { stampOfEventTypes } from '../../../workers/engine/api/event-types.ts'
import type { Health, LogSummary, Refusal } from '../../../workers/engine/api/types.ts'
import { entryOfLog, readDshLog } from '../../services/dsh-logs.ts'
import { type EngineWorker, withWorker } from '../../services/engine.ts'
import { dshEventTypes } from '../../services/event-types.ts'
import { callHost, HostRefused } from '../../services/host.ts'
import { hintsOf } from '../../services/library.ts'
import { notifyFailure } from '../../services/notices.ts'
import { isRepairable } from '../../services/problems.ts'

const CACHE_KEY = ['session-verdicts']
/** This script's name changes with each build. Another build, or another DSH, may judge differently. */
const currentBuild = async () => import.meta.url + stampOfEventTypes(await dshEventTypes())

export const ENDINGS = ['stuck', 'failed', 'killed'] as const
export type Ending = (typeof ENDINGS)[number]

export interface Verdict {
  health: Health
  /** The file is no log at all. */
  refusal?: Refusal
  impact?: Impact
  release?: Release
  isRepairable?: boolean
  /** How its last turn ended, if badly. `stuck` means that the next will too. */
  ending?: Ending
  /** The error that keeps coming back. */
  error?: string
  title?: string
  /** Attempts share a title, and this tells them apart. */
  lastPrompt?: string
  cwd?: string
  turns?: number
  isSubagent?: boolean
}

export const stampOf = ({ place, bytes, modifiedAt }: LogFile) => [...place, bytes, modifiedAt].join('/')

function endingOf({ findings, turns }: LogSummary): Pick<Verdict, 'ending' | 'error'> {
  const stuck = findings.find((finding) => finding.code === 'stuck' || isBeyondRepair(finding))
  if (stuck) return { ending: 'stuck', error: stuck.dshError }
  const reason = turns.at(-1)?.reason
  return { ending: reason === 'error' ? 'failed' : reason === 'interrupted' ? 'killed' : undefined }
}

/** A turn that is under way looks on disk like one that was killed. */
export const shownEnding = ({ running }: LogFile, verdict?: Verdict) => (running ? undefined : verdict?.ending)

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
    impact: outcome.value.impact,
    release: outcome.value.release,
    isRepairable: isRepairable(outcome.value),
    ...endingOf(outcome.value),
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
  /** Why there is no list. */
  const failure = shallowRef<unknown>()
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
  const save = async () =>
    set(CACHE_KEY, { build: await currentBuild(), verdicts: new Map(verdicts) }, database).catch(console.warn)

  async function survey() {
    const cached = await get<{ build: string; verdicts: Map<string, Verdict> }>(CACHE_KEY, database).catch(
      () => undefined,
    )
    const all = (logs.value = await callHost('logs.list', {}))
    for (const stamp of cached?.build === (await currentBuild()) ? all.map(stampOf) : []) {
      const verdict = cached?.verdicts.get(stamp)
      if (verdict) verdicts.set(stamp, verdict)
    }
    await withWorker(leaving.signal, (worker) => check(all, worker)).finally(save)
  }

  void survey()
    .catch((error: unknown) => (logs.value ? notifyFailure(error) : (failure.value = error)))
    .finally(() => (isChecking.value = false))
  onScopeDispose(() => leaving.abort())
  return { logs, verdicts, isChecking, failure }
}
