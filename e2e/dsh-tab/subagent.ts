import { expect } from '@playwright/test'
import { tool } from '../rollback/rollback.ts'
import { faultsOf, judge } from '../support/judge/judge.ts'
import type { Dsh } from '../support/rig/dsh.ts'
import { conversationOf } from '../support/rig/model-request.ts'

/** The parent gives more work to a subagent that once counted sheep, which still remembers that and reports back. */
export async function expectSubagentAnswers(dsh: Dsh, parentId: string, childId: string) {
  await dsh.prompt(parentId, 'Ask.', tool('send_message', { agent_id: childId, message: 'Count goats.' }))
  const askedAgain = () =>
    dsh.model.requests
      .map(({ body }) => conversationOf(body.messages))
      .find(([first, ...rest]) => first === 'user: Count sheep.' && rest.join().includes('Count goats.'))
  await expect.poll(askedAgain).toContain('assistant: You said: Count sheep.')
  await expect.poll(async () => JSON.stringify(await dsh.events(parentId))).toMatch(/You said: [^"]*Count goats/)
  await dsh.waitForIdle(parentId)
  expect(faultsOf(await judge(dsh.logPath(childId)))).toEqual([])
}
