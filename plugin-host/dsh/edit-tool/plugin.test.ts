// Hosts that the real DSH cannot stand for: remote backends, and those that lack a service.
import { posix } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { apply } from './plugin.ts'
import { editTool } from './state.ts'

function hostWith({ fs: overrides = {}, services = {}, systemPrompt = {}, hasWrite = true } = {}) {
  const files = new Map([['/project/sub/a.ts', 'a\n']])
  const registered = { tool: undefined, section: undefined }
  const register = (slot: string) => (value: object) => (
    (registered[slot] = value),
    () => (registered[slot] = undefined)
  )
  const agent = {
    session: { header: { cwd: '/project' } },
    ctx: { tools: { register: register('tool') }, systemPrompt: { section: register('section'), ...systemPrompt } },
  }
  const stock = {
    edit: { parameters: { properties: { old_string: {} } } },
    write: hasWrite && {
      parameters: { properties: { content: {} } },
      execute: async ({ file_path, content }) => files.set(file_path, content),
    },
  }
  const fs = {
    resolve: async (path, { cwd }) => ({ targetKey: posix.resolve(cwd, path), displayPath: posix.resolve(cwd, path) }),
    processPath: ({ targetKey }) => targetKey,
    processPathFromHostPath: () => undefined,
    stat: async ({ targetKey }) => (files.has(targetKey) ? { type: 'file', version: files.get(targetKey) } : undefined),
    readBytes: async ({ targetKey }) => Buffer.from(files.get(targetKey)),
    lstat: vi.fn(),
    writeText: vi.fn(),
    editText: vi.fn(),
    ...overrides,
  }
  const all = { fs, tools: { get: (name) => stock[name] }, agents: { list: () => [agent] }, ...services }
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {})
  onTestFinished(() => warn.mockRestore())
  apply({
    get: (name) => all[name],
    inject: vi.fn(),
    on: vi.fn(),
    emit: vi.fn(),
    waterfall: vi.fn(),
    effect: (setUp) => onTestFinished(setUp()),
  })
  const edit = (args: object) => registered.tool.execute(args, { agent, signal: new AbortController().signal })
  return { files, registered, edit, warn }
}

test('a remote backend is edited without a language server, and nothing on it is deleted or moved', async () => {
  const { files, edit } = hostWith()
  const { report } = await edit({ file_path: 'sub/a.ts', old_string: 'a', new_string: 'b' })
  expect(report).toContain('only syntax was checked: no server for remote files')
  for (const entry of [{ op: 'delete' }, { rename: 'b.ts' }]) {
    await expect(edit({ file_path: 'sub/a.ts', edits: [entry] })).rejects.toThrow(/\[denied\].*only on the local disk/)
  }
  expect([...files.keys()]).toEqual(['/project/sub/a.ts'])
})

test('a sandbox that cannot be asked in advance is not taken to have agreed', async () => {
  const { edit } = hostWith({
    fs: {
      sandboxMode: 'read-only',
      editText: () => Promise.reject(Object.assign(new Error(), { code: 'FS_STALE_VERSION' })),
    },
    services: { sandboxPolicy: { resolve: () => ({ mode: 'read-only' }) } },
  })
  await expect(edit({ file_path: 'sub/a.ts', edits: [{ op: 'delete' }] })).rejects.toThrow(
    'cannot be checked in advance',
  )
})

test.each([
  ['no tool service', { services: { tools: undefined } }, 0],
  ['no write tool', { hasWrite: false }, 0],
  ['no way to read bytes', { fs: { readBytes: undefined } }, 1],
  ['no prompt sections', { systemPrompt: { section: undefined } }, 1],
  ['another agent registry', { services: { agents: {} } }, 1],
])('with %s, the stock tool stays and the status says so', (_, host, warnings) => {
  const { registered, warn } = hostWith(host)
  expect(registered).toEqual({})
  expect(editTool.facts().problem).toBeTruthy()
  expect(warn).toHaveBeenCalledTimes(warnings)
})
