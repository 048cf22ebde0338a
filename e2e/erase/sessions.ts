// What the specs of deleting and erasing share.
import { copyFileSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { tool } from '../rollback/rollback.ts'
import type { Dsh } from '../support/rig/dsh.ts'
import { expect } from '../support/rig/expect.ts'
import { scripted, type Step } from '../support/rig/model-script.ts'

export const remind = (title: string, prompt = title) => tool('schedule_create', { title, prompt, every_seconds: 3600 })
export const listed = async (dsh: Dsh): Promise<string[]> => (await dsh.sessions()).map(({ sessionId }) => sessionId)

/** The ended ones too. */
export const allReminders = async (dsh: Dsh) =>
  (await dsh.call('schedule.catalog')).map(({ prompt, status, sessionId }) => `${prompt} ${status} ${sessionId}`)

/** Gives the subagent's id once it has reported, and the session has answered that. */
export async function delegate(dsh: Dsh, sessionId: string, ...steps: Step[]) {
  await dsh.prompt(sessionId, 'Delegate', tool('subagent', { description: 'Help', prompt: scripted('Help', ...steps) }))
  const child = async () =>
    (await dsh.sessions()).find(({ origin, parentSessionId }) => origin === 'subagent' && parentSessionId === sessionId)
  await expect.poll(async () => (await child())?.agentAvailable).toBe(false)
  await dsh.waitForIdle(sessionId)
  return (await child()).sessionId
}

/** A backup beside the log, as Repair all leaves one. */
export function backUp(dsh: Dsh, sessionId: string) {
  const path = `${dsh.logPath(sessionId)}.bak`
  copyFileSync(dsh.logPath(sessionId), path)
  return path
}

/** Call before the first start. DSH's spill files then lie in a folder of the test's own. */
export function ownTemporaryFolder(dsh: Dsh) {
  const folder = join(dirname(dsh.home), 'tmp')
  mkdirSync(folder)
  dsh.env.TMPDIR = folder
  return folder
}
