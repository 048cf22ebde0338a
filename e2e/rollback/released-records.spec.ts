// The records in release-0.1.0/ were written by that release in real DSH. Never edit them.
import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { archived, callHost } from '../dsh-tab/chat.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectNextRequest } from '../support/rig/health.ts'
import { withTestPlugin } from '../support/rig/plugin.ts'

const RELEASED = join(import.meta.dirname, 'release-0.1.0')
const read = (...path: string[]) => JSON.parse(readFileSync(join(RELEASED, ...path), 'utf8'))

test.use({ withPlugin: true })

test("release 0.1.0's attempts are listed, and the drafts that it was injecting come back whole", async ({
  stoppedDsh: dsh,
}) => {
  const { retryId, attempts } = read('recorded.json')
  const { sessionId, branchId } = read('injections', readdirSync(join(RELEASED, 'injections'))[0])
  dsh.configure(withTestPlugin(new URL('../support/rig/mishap-plugin.js', import.meta.url)))
  await dsh.start()
  // A deleted session is no attempt, so those that the records name must exist.
  for (const attempt of attempts[0].attempts) {
    await dsh.createSession({ sessionId: attempt.sessionId })
    await dsh.prompt(attempt.sessionId, 'Hi.')
  }
  // The session as that crash left it, with the first draft only. The others can come from the record alone.
  await dsh.createSession({ sessionId })
  await dsh.prompt(sessionId, 'Hi.')
  const drafts = ['A', 'lost'].map((prompt) => ({ prompt, reasoning: '', calls: [], reply: `${prompt}!` }))
  await expect(callHost(dsh, 'edits.inject', { sessionId, drafts })).rejects.toThrow('fetch failed')
  await dsh.stop()
  const data = join(dsh.home, 'message-forge')
  rmSync(join(data, 'injections'), { recursive: true })
  for (const folder of ['attempts', 'injections'])
    cpSync(join(RELEASED, folder), join(data, folder), { recursive: true })
  await dsh.start()

  expect(await callHost(dsh, 'attempts.list', { sessionId: retryId })).toEqual(attempts)
  await expect.poll(() => readdirSync(join(data, 'injections'))).toEqual([])
  expect(await archived(dsh)).toEqual([sessionId])
  await expectNextRequest(dsh, branchId, [
    ...['user: Hi.', 'assistant: You said: Hi.', 'user: A', 'assistant: A!'],
    ...['user: B', 'call: bash', 'tool: ok', 'assistant: B!', 'user: 丙', 'assistant: 丙!'],
  ])
})
