// All that runs while DSH starts. The features load at their first call.
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { HostAdapter } from './adapter.ts'
import { pendingInjections } from './edits/pending.ts'
import type { HostRefusal } from './protocol/endpoint.ts'
import { failed } from './protocol/refusals.ts'
import { reasonOf } from './reason.ts'
import { openStore } from './rollback/open-store.ts'
import { trashNeedsTidying } from './trash/folder.ts'
import { Watcher } from './turns/watcher.ts'
import { tryOrWarn, tryOrWarnAsync } from './warn.ts'

/** On few cores, a worker that started at once would delay DSH's first answers. */
const WARM_UP_AFTER_MS = 50

const serveApp = (dsh: HostAdapter) =>
  tryOrWarn('the workbench', () => dsh.serveApp(join(import.meta.dirname, '../app')))

/** On a DSH that we do not work in, the tab says why. */
export function startOnlyToRefuse(dsh: HostAdapter, { refusal }: HostRefusal) {
  dsh.serveCalls(() => Promise.resolve({ ok: false, refusal }))
  serveApp(dsh)
}

export function start(dsh: HostAdapter, config: unknown) {
  const checkpoints = openStore(dsh.dataFolder, config)
  dsh.onDispose(() => checkpoints.close())
  const watcher = new Watcher(dsh, checkpoints)

  const load = () =>
    import('./features.ts').then(
      ({ startFeatures }) => startFeatures(dsh, checkpoints, watcher),
      (error: unknown) => Promise.reject(failed(`${reasonOf(error)}. If Message Forge was updated, restart DSH.`)),
    )
  let loading: ReturnType<typeof load> | undefined
  const features = () => (loading ??= load())

  if (checkpoints.hasPendingRestore() || pendingInjections(dsh).length > 0)
    void watcher.alone(() => tryOrWarnAsync('recovering', async () => (await features()).recover()))
  void tryOrWarnAsync('warming up', async () => {
    await dsh.whenStarted()
    await sleep(WARM_UP_AFTER_MS, undefined, { ref: false })
    await checkpoints.warmUp()
    if (dsh.storedSessions && trashNeedsTidying(dsh)) await (await features()).tidyTrash()
  })

  dsh.onLoaded(({ header: { cwd } }) => cwd && void checkpoints.warmUp(cwd))

  // Features that have not loaded are not archiving anything, so an ordinary prompt need not load them.
  dsh.beforePrompt(async (id) => (loading ?? dsh.archive()?.ids().includes(id)) && (await features()).admit(id))

  dsh.addCommand({
    name: 'rollback-undo',
    description: "Bring back the files and the chat from before this session's last rollback",
    run: async ({ id }) => (await features()).undoLatestRollback(id),
  })
  dsh.serveCalls((name, payload) =>
    features().then(
      ({ call }) => call(name, payload),
      (error: unknown) => ({ ok: false, refusal: (error as HostRefusal).refusal }),
    ),
  )
  serveApp(dsh)
}
