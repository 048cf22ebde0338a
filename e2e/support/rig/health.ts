// The one health check for everything that we write into DSH.
import { randomUUID } from 'node:crypto'
import { expect } from '@playwright/test'
import { faultsOf, judge } from '../judge/judge.ts'
import type { Dsh } from './dsh.ts'
import { conversationOf, requestFaults } from './model-request.ts'
import { textOf } from './model-script.ts'
import { SUMMARY } from './model-server.ts'
import { OLDEST_DSH } from './paths.ts'

/** Lines as `conversationOf` gives them, or matchers such as `expect.stringContaining`. */
type Conversation = unknown[]

// DSH refuses a compaction that would not make the context smaller.
const LONG_REPLY = 'All is well. '.repeat(200).trim()

/** Runs one more turn. Returns the conversation that the model was sent before its prompt, and the one after the turn. */
async function continueSession(dsh: Dsh, sessionId: string, when: string) {
  const prompt = `Health check ${randomUUID()}`
  const reason = await dsh.prompt(sessionId, prompt, { text: LONG_REPLY, chunk: LONG_REPLY.length })
  expect(reason, `${sessionId} continues ${when}`).toEqual({ kind: 'completed' })
  const isOurs = ({ kind, body }) =>
    kind === 'chat' && body.messages.some((message) => textOf(message).includes(prompt))
  const request = dsh.model.requests.find(isOurs)
  expect(request, `the model is offered tools in ${sessionId} ${when}`).toBeDefined()
  const { messages } = request.body
  expect(requestFaults(messages), `a strict provider takes the request of ${sessionId} ${when}`).toEqual([])
  const sent = conversationOf(messages)
  expect(sent.at(-1), `nothing follows the prompt in ${sessionId} ${when}`).toBe(`user: ${prompt}`)
  return { before: sent.slice(0, -1), after: [...sent, `assistant: ${LONG_REPLY}`] }
}

/** Continues the session, and expects the model to be sent exactly `expected` before the new prompt. */
export async function expectNextRequest(dsh: Dsh, sessionId: string, expected: Conversation, when = 'after the write') {
  await dsh.waitForIdle(sessionId)
  const { before, after } = await continueSession(dsh, sessionId, when)
  expect(before, `what the model sees of ${sessionId} ${when}`).toEqual(expected)
  return after
}

/** Opens, continues, forks and compacts the session. Returns its conversation and its fork's id. */
async function expectUsable(dsh: Dsh, sessionId: string, expected: Conversation, when: string) {
  // An attempt that is not its conversation's row is archived. The oldest DSH runs such a session all the same.
  if (!dsh.hasPlugin && dsh.release.version !== OLDEST_DSH.version)
    await dsh.call('workspace.unarchiveSession', { sessionId })
  const events = await dsh.events(sessionId)
  expect(events.length, `${sessionId} opens ${when}`).toBeGreaterThan(0)
  const conversation = await expectNextRequest(dsh, sessionId, expected, when)

  const { sessionId: forkId } = await dsh.call('session.fork', { sessionId })
  await expectNextRequest(dsh, forkId, conversation, `as a fork ${when}`)

  expect(await dsh.command(sessionId, '/compact'), `${sessionId} compacts ${when}`).toMatchObject({ kind: 'success' })
  const { messages } = dsh.model.requests.findLast(({ kind }) => kind === 'compaction').body
  expect(requestFaults(messages), `a strict provider takes the compaction of ${sessionId} ${when}`).toEqual([])
  const { before, after } = await continueSession(dsh, sessionId, `once compacted ${when}`)
  expect(before.slice(0, 3).join(), 'the summary, which may come in three blocks, is first').toContain(SUMMARY)
  return { conversation: after, forkId }
}

/** DSH must be stopped, so that every write has reached the disk. */
async function expectJudgedHealthy(dsh: Dsh, sessionIds: string[]) {
  for (const id of sessionIds) expect(faultsOf(await judge(dsh.logPath(id))), `the judge takes ${id}`).toEqual([])
}

/**
 * For each session id: the next model request is exactly that conversation and a strict provider would take it; the
 * log passes the judge; and after a restart, and again with the plugin removed, the session opens, continues, forks
 * and compacts. This adds turns, uninstalls the plugin and stops DSH, so it is the last thing that a test does.
 */
export async function expectHealthy(dsh: Dsh, sessions: Record<string, Conversation>) {
  const conversations = new Map(Object.entries(sessions))
  const written = [...conversations.keys()]
  expect(written, 'the sessions to check').not.toEqual([])
  for (const [id, expected] of conversations) conversations.set(id, await expectNextRequest(dsh, id, expected))
  await dsh.stop()
  await expectJudgedHealthy(dsh, written)

  async function useAll(when: string) {
    for (const [id, expected] of conversations) {
      const { conversation, forkId } = await expectUsable(dsh, id, expected, when)
      conversations.set(id, conversation)
      written.push(forkId)
    }
  }
  await dsh.start()
  await useAll('after a restart')
  if (dsh.hasPlugin) {
    await dsh.removePlugin()
    await useAll('without the plugin')
  }
  await dsh.stop()
  await expectJudgedHealthy(dsh, written)
}
