// Previews, and carrying one out: the files first, then the chat, and the files back if the chat fails.
import type { Plan } from '../checkpoints/types.ts'
import { addToHistory, type Details, stored } from '../history/entries.ts'
import type { Host } from '../host.ts'
import { HostRefusal } from '../protocol/endpoint.ts'
import type { Applied, Decision, Intent, Preview } from '../protocol/rollback.ts'
import { keepLatest } from '../remember.ts'
import { reasonOf } from '../reason.ts'
import { blockersIn, refuseIfBlocked } from '../turns/blockers.ts'
import { capped, nameOf } from '../turns/excerpts.ts'
import { expired, hostRefusalOf, must, notPutBack, nothingChosen } from '../turns/refusals.ts'
import { tryOrWarnAsync } from '../warn.ts'
import { tellAttemptInView, tellModel } from './note.ts'
import { type Operation, resend, switchTo, undo } from './operations.ts'
import { recoverRestores } from './recover.ts'
import { revertChanges } from './revert-changes.ts'
import { revert } from './revert.ts'

const HELD_PREVIEWS = 16

function operationOf(host: Host, intent: Intent) {
  if (intent.kind === 'undo') return undo(host, intent)
  if (intent.kind === 'resend') return resend(host, intent)
  if (intent.kind === 'revert-changes') return revertChanges(host, intent)
  return intent.kind === 'switch' ? switchTo(host, intent) : revert(host, intent.entryId)
}

/** Where files cannot be restored, the chat still can. */
async function planOf({ plan }: Operation): Promise<Pick<Preview, 'plan' | 'noFiles'>> {
  try {
    return plan ? { plan: (await must(plan())).plan } : {}
  } catch (error) {
    if (error instanceof HostRefusal) return { noFiles: error.refusal }
    throw error
  }
}

const sessionsNamedIn = ({ kept, files }: Plan) =>
  new Set([
    ...kept.items.flatMap(({ sessionIds }) => sessionIds),
    ...files.flatMap(({ withDoubts, doubt = withDoubts?.doubt }) =>
      doubt?.reason === 'overlap' ? doubt.sessionIds : [],
    ),
  ])

export class Rollbacks {
  readonly #host: Host
  readonly #previews = new Map<string, { operation: Operation; plan?: Plan }>()

  constructor(host: Host) {
    this.#host = host
  }

  async preview(intent: Intent): Promise<Preview> {
    await this.#host.watcher.alone(() => recoverRestores(this.#host))
    const operation = await operationOf(this.#host, intent)
    const { plan, noFiles } = await planOf(operation)
    const id = crypto.randomUUID()
    keepLatest(this.#previews, id, { operation, plan }, HELD_PREVIEWS)

    const titles: Preview['titles'] = {}
    for (const named of plan ? sessionsNamedIn(plan) : []) titles[named] = await nameOf(this.#host.dsh, named)
    const { chat, calls = capped([]) } = operation
    const blockers = await blockersIn(this.#host, operation.workspace, plan?.runningSessionIds, chat)
    const shown = chat && {
      leaving: chat.leaving,
      returning: chat.returning,
      stopping: chat.stopping,
      effect: chat.effect,
    }
    return {
      id,
      chat: shown,
      plan,
      noFiles,
      calls,
      blockers,
      titles,
      swapsAttempts: operation.swapsAttempts?.() ?? false,
    }
  }

  apply({ previewId, chat: withChat, files }: Decision): Promise<Applied> {
    return this.#host.watcher.alone(async () => {
      const held = this.#previews.get(previewId)
      if (!held || (files.length > 0 && !held.plan)) throw expired()
      const operation = withChat ? held.operation : { ...held.operation, chat: undefined }
      await operation.check?.()
      // Two attempts may have left the same files, and the workspace must still come to count as the other's.
      const isSwitchInName = operation.details.kind === 'switch' && held.plan?.files.length === 0
      const applied = await (held.plan && (files.length > 0 || isSwitchInName)
        ? this.#restore(operation, held.plan, files)
        : this.#chatAlone(operation))
      this.#previews.delete(previewId)
      return applied
    })
  }

  async #chatAlone({ chat, details, workspace, sessionId, undoes }: Operation) {
    if (!chat) throw nothingChosen()
    const applied = await chat.run()
    const fields = { ...details, work: undefined, chat: { from: chat.from, to: chat.to } }
    // A retry that leaves the files alone is no rollback.
    if (details.kind !== 'resend' && !chat.listsItself)
      await addToHistory(this.#host, { workspace, sessionId, undoes }, fields)
    return applied
  }

  async #restore({ chat, details, sessionId, note }: Operation, plan: Plan, files: Decision['files']) {
    const { dsh, checkpoints } = this.#host
    await refuseIfBlocked(this.#host, plan.workspace, [], chat)
    if (chat?.from && chat.stopping)
      await dsh.activities()?.stop(
        chat.from,
        chat.stopping.filter(({ kind }) => kind !== 'reminder'),
      )
    // An attempt's files are the ones that its conversation describes.
    const noteId = chat || details.kind === 'switch' ? undefined : crypto.randomUUID()
    const chosen = new Set(files.map(({ path }) => path))
    // What a revert leaves is still the turn's work, for Retry and a switch of attempts to take out.
    const isPartial = details.kind === 'revert-changes' && plan.files.some(({ path, git }) => !git && !chosen.has(path))
    const fields: Details = {
      ...details,
      work: isPartial ? undefined : details.work,
      chat: chat && { from: chat.from, to: chat.to },
      proof: chat?.isNew && chat.to ? { sessionId: chat.to } : noteId ? { sessionId, messageId: noteId } : undefined,
    }
    const written = await checkpoints.apply({
      planId: plan.id,
      sessionId,
      paths: [...chosen],
      choices: Object.fromEntries(files.flatMap(({ path, choice }) => (choice ? [[path, choice]] : []))),
      details: stored(fields),
    })
    if (!written.ok) {
      await refuseIfBlocked(this.#host, plan.workspace, written.sessionIds ?? [])
      throw hostRefusalOf(written)
    }

    const { entry } = written
    let applied: Applied = {}
    try {
      if (chat) applied = await chat.run()
      if (noteId) await tellModel(dsh, sessionId, noteId, entry.files, note?.(plan))
    } catch (error) {
      const { left } = await must(checkpoints.revert(entry.id))
      throw left.length > 0 ? notPutBack(reasonOf(error), left) : error
    }
    // Both parts are done. If this is lost, the next start finds the proof and commits.
    await tryOrWarnAsync('committing a restore', () => must(checkpoints.commit(entry.id)))
    if (noteId) await tryOrWarnAsync('telling the attempt in view', () => tellAttemptInView(this.#host, sessionId))
    return applied
  }
}
