import { expect, test } from 'vitest'
import { Watcher } from './watcher.ts'

const said = (id, kind = 'user') => ({ id, source: { kind } })
const hasSettled = (promise) =>
  Promise.race([promise.then(() => true), new Promise((done) => setImmediate(done, false))])

function watch() {
  const calls = []
  const hooks = {}
  const captured = Promise.withResolvers()
  const root = { id: 'root', header: { cwd: '/w' }, directory: () => '/w' }
  const child = {
    id: 'child',
    header: { cwd: '/w/sub', origin: 'subagent', parentSession: 'root' },
    directory: () => '/tree',
  }
  const dsh = {
    live: (id) => (id === 'root' ? root : undefined),
    beforeStep: (listener) => (hooks.step = listener),
    aroundTool: (listener) => (hooks.tool = listener),
    onJob: (listener) => (hooks.job = listener),
    afterTurn: (listener) => (hooks.end = listener),
  }
  const watcher = new Watcher(dsh, {
    beginTurn: ({ sessionId, messageId }) => (calls.push(`begin ${sessionId} ${messageId}`), captured.promise),
    beforeCall(sessionId, { kind, text, directory }) {
      calls.push(`${kind} ${sessionId} ${directory} ${text}`)
      return kind === 'edit' ? { ok: true } : captured.promise
    },
    afterCall: (sessionId) => calls.push(`after ${sessionId}`),
    endTurn: (sessionId) => calls.push(`end ${sessionId}`),
  })
  return {
    ...{ watcher, calls, captured, root, child, job: hooks.job },
    step: (session, step, ...messages) => hooks.step({ session, step, messages }),
    tool: (session, name, input) => hooks.tool({ session, name, arguments: input }),
    end: (session) => hooks.end({ session }),
  }
}

test('the model request, reading and editing go ahead of the snapshot, and any other tool waits for it', async () => {
  const { root, step, tool, captured } = watch()
  expect(await hasSettled(step(root, 1, said('a')))).toBe(true)
  expect(await hasSettled(tool(root, 'read', { file_path: 'x' }))).toBe(true)
  expect(await hasSettled(tool(root, 'write', { file_path: 'x' }))).toBe(true)
  const held = [tool(root, 'bash', {}), tool(root, 'a_plugins_tool', null)]
  expect(await hasSettled(Promise.race(held))).toBe(false)
  captured.resolve({ ok: false })
  expect(await hasSettled(Promise.all(held))).toBe(true)
})

test('no step starts during a restore, even one that fails', async () => {
  const { watcher, root, step, calls } = watch()
  const restore = Promise.withResolvers()
  const failure = expect(watcher.alone(() => restore.promise)).rejects.toThrow('full disk')
  const stepping = step(root, 1, said('a'))
  expect([await hasSettled(stepping), calls]).toEqual([false, []])
  restore.reject(new Error('full disk'))
  await Promise.all([failure, stepping])
  await expect.poll(() => calls).toEqual(['begin root a'])
})

test('a turn is keyed by its prompt, a steering prompt or what woke it, and lasts until its subagents end', async () => {
  const { root, child, step, end, calls } = watch()
  await step(root, 1, said('note', 'plugin'), said('a'))
  await step(root, 2, said('job', 'plugin'))
  await step(root, 3, said('steer'))
  await step(child, 1, said('task'))
  end(root)
  expect(calls).not.toContain('end root')
  end(child)
  await step(child, 1, said('more'))
  end(child)
  await step(root, 1, said('report', 'subagent-settled'))
  end(root)
  expect(calls.join(', ')).toBe(
    'begin root a, begin root steer, end root, begin root steer, end root, begin root report, end root',
  )
})

test.each([
  ['write', { file_path: '.env' }, 'edit root /tree .env'],
  ['edit', { file_path: '/w/.env', old_string: 'a', new_string: 'b' }, 'edit root /tree /w/.env'],
  [
    'edit',
    { input: '*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@\n-x\n+y\n*** Delete File: c\n*** End Patch' },
    'edit root /tree a b c',
  ],
  ['apply_patch', { input: '*** Begin Patch\n*** Delete File: .env\n*** End Patch' }, 'edit root /tree .env'],
  ['edit', { file_path: 'odd', old_string: 7 }, 'edit root /tree odd'],
  ['str_replace_editor', { command: 'create', path: '/w/new' }, 'edit root /tree /w/new'],
  ['str_replace_editor', { command: 'view', path: '/w/new' }, undefined],
  ['ask_user_question', {}, undefined],
  ['write', 'not an object', 'command root /tree write "not an object"'],
  ['bash', { command: 'make' }, 'command root /tree make'],
])("a subagent's %s %j is recorded for the root session, where the subagent works", async (name, input, call) => {
  const { root, child, step, tool, captured, calls } = watch()
  captured.resolve({ ok: true })
  await step(root, 1, said('a'))
  await tool(child, name, input)
  expect(calls).toEqual(call ? ['begin root a', call] : [])
})

test('a job that outlives its call stays open, and a delegation ends when its subagent starts', async () => {
  const { root, child, step, tool, job, captured, calls } = watch()
  captured.resolve({ ok: true })
  await step(root, 1, said('a'))
  for (const label of ['quick', 'slow']) {
    const end = await tool(root, 'bash', { command: label })
    job({ id: label, kind: 'bash', label, sessionId: 'root', isRunning: true })
    if (label === 'quick') job({ id: label, isRunning: false })
    end(false)
  }
  job({ id: 'slow', isRunning: false })
  await tool(root, 'subagent', { description: 'Help' })
  await step(child, 1, said('task'))
  expect(calls.slice(1)).toEqual([
    ...['command root /w quick', 'after root', 'command root /w slow', 'job root /w slow', 'after root', 'after root'],
    ...['command root /w Help', 'after root'],
  ])
})
