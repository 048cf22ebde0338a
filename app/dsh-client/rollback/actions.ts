import { useEffect, useState } from 'react'
import type { EndpointName, HostReply, HostRequest } from '../../../plugin-host/protocol/index.ts'
import type { Applied, Intent } from '../../../plugin-host/protocol/rollback.ts'
import type { ClientAdapter } from '../adapter.ts'
import { openWithPrompt } from '../draft.ts'
import { openDialog } from '../frame.ts'
import { ask, useIsRunning, useObserved } from '../hooks.ts'
import { createStore } from '../store.ts'

/** Goes up with each restore that this page makes. */
const restores = createStore(0)
const countRestore = () => restores.set(restores.get() + 1)

async function preview(dsh: ClientAdapter, sessionId: string, intent: Intent) {
  const applied = await openDialog<Applied>(dsh, sessionId, 'rollback', intent)
  countRestore()
  return applied
}

/** Opens the preview, and then shows the outcome. */
export async function rollBack(dsh: ClientAdapter, sessionId: string, intent: Intent) {
  const { open, prefill } = (await preview(dsh, sessionId, intent)) ?? {}
  if (!open) return
  if (!prefill) return dsh.openSession(open)
  // The rollback has happened, so an image that DSH has lost must not keep its result from showing.
  const text = prefill.filter(({ type }) => type === 'text')
  await openWithPrompt(dsh, open, sessionId, prefill).catch(() => openWithPrompt(dsh, open, sessionId, text))
}

/**
 * Retry or, with `content`, Edit prompt. Where files have changed since the prompt, it first offers to roll them
 * back. Gives the new branch, or nothing if the user gave up.
 */
export async function resend(dsh: ClientAdapter, request: Omit<Extract<Intent, { kind: 'resend' }>, 'kind'>) {
  const { sessionId, turn, model, content } = request
  // Trouble with checkpoints is no reason to refuse a retry.
  const changed = await dsh.call('rollback.changed', { sessionId, turn })
  if (changed.ok && changed.value) return (await preview(dsh, sessionId, { kind: 'resend', ...request }))?.open
  const branch = content
    ? ask(dsh, 'turn.edit', { sessionId, turn, content })
    : ask(dsh, 'turn.retry', { sessionId, turn, model })
  return (await branch).sessionId
}

/** The command has no way to open a session or a preview, so the page that ran it does. */
export async function followCommand(dsh: ClientAdapter, sessionId: string, succeeded: boolean) {
  const { item, newest } = await ask(dsh, 'rollback.latest', { sessionId })
  countRestore()
  if (succeeded && newest?.chat?.to) await dsh.openSession(newest.chat.to)
  if (!succeeded && item) await rollBack(dsh, sessionId, { kind: 'revert', entryId: item.id })
}

/** The Host's answer, asked for again after each restore and whenever the session starts or stops. */
export function useAnswer<Name extends Extract<EndpointName, 'rollback.latest' | 'rollback.attempts'>>(
  dsh: ClientAdapter,
  name: Name,
  request: HostRequest<Name> & { sessionId: string },
) {
  const [answer, setAnswer] = useState<HostReply<Name>>()
  const running = useIsRunning(dsh, request.sessionId)
  useEffect(() => {
    let isWanted = !running
    if (isWanted)
      void dsh.call(name, request).then((reply) => isWanted && setAnswer(reply.ok ? reply.value : undefined))
    return () => void (isWanted = false)
  }, [dsh, name, JSON.stringify(request), running, useObserved(restores), useObserved(dsh.listVersion)])
  return running ? undefined : answer
}
