// From 0.2.3, DSH's `tools.get` shows a session that calls tools from programs nothing but `run_code`.
import { type Change, changedDsh } from '../support/rig/changed-dsh.ts'
import { expect, test } from '../support/rig/fixtures.ts'
import { lastResultOf } from './chat.ts'
import { configure, openSession, statusOf } from './driver.ts'

const TOOLS = 'dsh-tools/lib/index.js'
const hideToolsBehind = (lookUp: string): Change[] => [
  [
    TOOLS,
    'get(name, scope) {',
    `get(name, scope) { return this.collapses(name, scope, false) ? undefined : this.${lookUp}(name, scope) }
    ${lookUp}(name, scope) {`,
  ],
  [TOOLS, 'const tool = this.get(name, scope)', `const tool = this.${lookUp}(name, scope)`],
]

test.use({ withPlugin: true })

test('a program gets our tool where DSH hides it, and the status is off where it cannot be found', async ({
  stoppedDsh: dsh,
}) => {
  configure(dsh)
  async function editFromProgram(lookUp: string) {
    using release = changedDsh(...hideToolsBehind(lookUp))
    dsh.release = release
    await dsh.start()
    const session = await openSession(dsh, { 'a.txt': 'a\n' })
    await dsh.call('agentPreset.select', { sessionId: session.id, agentPreset: 'code' })
    const code = `await tools.read({ file_path: 'a.txt' })
      return tools.edit({ file_path: 'a.txt', old_string: 'a', new_string: 'b' })`
    await dsh.prompt(session.id, 'Run', { tools: [['run_code', { code, description: 'Edit a file' }]] })
    expect(session.text('a.txt')).toBe('b\n')
    const result = lastResultOf(dsh)
    const { off } = await statusOf(dsh)
    await dsh.stop()
    return { isOurs: result.includes('Updated a.txt'), off }
  }
  expect(await editFromProgram('registered')).toEqual({ isOurs: true, off: undefined })
  expect(await editFromProgram('renamedSince')).toEqual({ isOurs: false, off: 'failed' })
})
