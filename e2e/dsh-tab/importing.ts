// Takes logs out of a DSH and into one, and says what an ordinary request looks like.
import { randomUUID } from 'node:crypto'
import { expect } from '@playwright/test'
import { unzipSync } from 'fflate'
import type { Dsh } from '../support/rig/dsh.ts'
import { textOf } from '../support/rig/model-script.ts'
import { callHost } from './chat.ts'

export async function exportOf(dsh: Dsh, sessionId: string) {
  const response = await dsh.get(`/api/session.export?sessionId=${sessionId}&includeDescendants=true`)
  expect(response.status).toBe(200)
  const buffer = Buffer.from(await response.arrayBuffer())
  return { buffer, files: filesOf(buffer) }
}

export const filesOf = (zip: Buffer) =>
  Object.fromEntries(Object.entries(unzipSync(zip)).map(([name, bytes]) => [name, Buffer.from(bytes)]))

/** As the page sends a small log. Gives the new session's id. */
export async function importBytes(dsh: Dsh, bytes: Uint8Array, workspaceId = dsh.workspaceId): Promise<string> {
  const upload = randomUUID()
  await callHost(dsh, 'logs.upload', { upload, offset: 0, data: Buffer.from(bytes).toString('base64') })
  return (await callHost(dsh, 'logs.import', { from: { upload }, workspaceId })).sessionId
}

/** Runs a turn. Gives how its request was set up, to compare with that of a new session. */
export async function nextSetup(dsh: Dsh, sessionId: string) {
  const prompt = `Go on ${randomUUID()}`
  expect(await dsh.prompt(sessionId, prompt)).toEqual({ kind: 'completed' })
  const { body } = dsh.model.requests.find(
    ({ kind, body }) => kind === 'chat' && body.messages.some((message) => textOf(message) === prompt),
  )
  return {
    model: body.model,
    system: body.messages.flatMap((message, at) => (message.role === 'system' ? [[at, textOf(message)]] : [])),
    tools: body.tools.map(({ function: tool }) => `${tool.name}${tool.defer_loading ? ' (deferred)' : ''}`),
  }
}
