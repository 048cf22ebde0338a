// One store serves every workspace.
import { execFile } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { promisify } from 'node:util'
import { callHost } from '../dsh-tab/chat.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { bash, projectIn, tool } from './rollback.ts'

test.use({ withPlugin: true, actionTimeout: 30_000 })
test.describe.configure({ timeout: 300_000 })

const MIB = 1024 * 1024

test('a large workspace neither erases rescue copies nor holds up another', async ({ stoppedDsh: dsh }) => {
  dsh.configure({ id: 'message-forge', config: { checkpoints: { quotaBytes: 10 * MIB, timeoutMs: 200_000 } } })
  await dsh.start()
  const small = await projectIn(dsh, 'Small', { a: 'old\n' })
  for (const name of ['One', 'Two']) {
    await small.prompt(name, bash(`echo ${name} > a`))
    await small.undo(name, { chat: false })
  }
  const history = () => callHost(dsh, 'history.list', { limit: 9 })

  await test.step('the quota', async () => {
    for (const size of [3, 8])
      await (await projectIn(dsh, `${size} MiB`, { data: randomBytes(size * MIB) })).prompt('Look', bash('true'))
    await expect.poll(async () => (await history()).usage.bytes).toBeLessThan(10 * MIB)
    expect((await history()).items).toMatchObject([{ pruned: false }, { pruned: false }])
    expect(await dsh.command(small.sessionId, '/rollback-undo')).toMatchObject({ kind: 'success' })
    expect(small.read('a')).toBe('Two\n')
  })

  await test.step("the first scan of a slow workspace holds up neither another's command nor its own edits", async () => {
    const slow = await projectIn(dsh, 'Slow')
    // Sparse files cost nothing to make, and as long as any others to read.
    const fill = 'for n in $(seq 60); do truncate -s 15M large-$n; mkdir d$n; touch d$n/{1..200}; done'
    await promisify(execFile)('bash', ['-ec', fill], { cwd: slow.workspace })
    await dsh.send(slow.sessionId, 'Work', tool('write', { file_path: 'edited', content: '1' }), bash('touch ran'))
    await expect.poll(() => slow.exists('edited'), { intervals: [20] }).toBe(true)
    await small.prompt('Quick', bash('touch quick'))
    expect([small.exists('quick'), slow.exists('ran')]).toEqual([true, false])
    await dsh.waitForIdle(slow.sessionId)
    expect((await slow.preview('Work')).plan.files.map(({ path }) => path)).toEqual(['edited', 'ran'])
  })
  expect(dsh.output).not.toContain('message-forge:')
  await expectHealthy(dsh, { [(await small.undo('One')).open]: [] })
})
