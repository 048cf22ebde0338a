import { useEffect, useState } from 'react'
import type { EndpointName, HostReply, HostRequest } from '../../../plugin-host/protocol/index.ts'
import type { Applied, Intent } from '../../../plugin-host/protocol/rollback.ts'
import type { ClientAdapter } from '../adapter.ts'
import { openDialog } from '../iframe.ts'
import { ask, useIsRunning, useObserved } from '../hooks.ts'
import { noticeFor } from '../NoticeBanner.tsx'
import { moveTo, openWithPrompt } from '../turns/move.ts'
import { reportStopped } from '../turns/StoppedBanner.tsx'
import { countRestore, restores } from './restores.ts'

async function preview(dsh: ClientAdapter, sessionId: string, intent: Intent) {
  const applied = await openDialog<Applied>(dsh, sessionId, 'rollback', intent)
  countRestore()
  return applied
}

/** Opens the preview, and then shows the outcome. */
export async function rollBack(dsh: ClientAdapter, sessionId: string, intent: Intent) {
  const { open, prefill } = (await preview(dsh, sessionId, intent)) ?? {}
  if (!open) return
  await (prefill ? openWithPrompt(dsh, open, sessionId, prefill) : moveTo(dsh, open))
}

/** Before going on in an attempt whose files are not in the workspace. False if the user gave up. */
export async function offerOwnFiles(dsh: ClientAdapter, sessionId: string) {
  const files = await dsh.call('rollback.attempts', { sessionId, turn: 0 })
  if (!files.ok || files.value.held) return true
  return (await preview(dsh, sessionId, { kind: 'switch', sessionId, turn: 0, optional: true })) !== undefined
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
  return reportStopped(await branch)
}

/** The command has no way to open a session or a preview, so the page that ran it does. */
export async function followCommand(dsh: ClientAdapter, sessionId: string, answer?: string) {
  const { item, newest } = await ask(dsh, 'rollback.latest', { sessionId })
  countRestore()
  const to = answer === undefined ? undefined : newest?.chat?.to
  if (to) {
    // DSH shows the answer in the session that is being left.
    noticeFor(to).set(answer)
    await moveTo(dsh, to)
  }
  if (answer === undefined && item) await rollBack(dsh, sessionId, { kind: 'revert', entryId: item.id })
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
