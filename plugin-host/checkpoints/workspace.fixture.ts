import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { devNull, tmpdir } from 'node:os'
import { dirname, join, relative } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, onTestFinished } from 'vitest'
import { createEngine } from './engine.ts'
import { settingsOf, type StoreOptions } from './settings.ts'
import type { ApplyRequest, Outcome, Plan } from './types.ts'

export function must<Value>(outcome: Outcome<Value>) {
  if (!outcome.ok) expect.fail(`${outcome.code}: ${outcome.message}`)
  return outcome
}

/** Every path under `root`, with its type, mode and bytes. */
export function readTree(root: string, folder = '', tree: Record<string, string> = Object.create(null)) {
  for (const name of fs.readdirSync(join(root, folder))) {
    const path = folder ? `${folder}/${name}` : name
    const stats = fs.lstatSync(join(root, path))
    const mode = (stats.mode & 0o7777).toString(8)
    if (stats.isSymbolicLink()) tree[path] = `link ${fs.readlinkSync(join(root, path), 'latin1')}`
    else if (stats.isFile()) tree[path] = `file ${mode} ${fs.readFileSync(join(root, path), 'latin1')}`
    else tree[path] = `${stats.isDirectory() ? 'folder' : 'special'} ${mode}`
    if (stats.isDirectory()) readTree(root, path, tree)
  }
  return tree
}

/** Wraps a function of node:fs for the rest of the test. Returns a way to stop sooner. */
export function interceptFs(name: string, wrapper: (real, ...values) => unknown) {
  const real = fs[name]
  const set = (value) => {
    fs[name] = value
    syncBuiltinESMExports()
  }
  set((...values) => wrapper(real, ...values))
  onTestFinished(() => set(real))
  return () => set(real)
}

export const fsError = (code: string) => Object.assign(new Error(`${code}: made by the test`), { code })

export const numbered = (count: number, changes: Record<number, string> = {}) =>
  Array.from({ length: count }, (_, n) => `${changes[n + 1] ?? `line ${n + 1}`}\n`).join('')

export const listed = (plan: Pick<Plan, 'files'>) => plan.files.map(({ kind, path }) => `${kind} ${path}`)

type Files = Record<string, string | Buffer>

/** A workspace and the engine on the test's own thread, where node:fs can be made to fail. */
export function setUp(files: Files = {}, options: Partial<StoreOptions> | ((workspace: string) => object) = {}) {
  const home = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'forge-checkpoints-')))
  const workspace = join(home, 'workspace')
  fs.mkdirSync(workspace)
  const settings = settingsOf({
    folder: join(home, 'store'),
    ...(typeof options === 'function' ? options(workspace) : options),
  })
  const engines = []
  const open = () => engines[engines.push(createEngine(settings)) - 1] as ReturnType<typeof createEngine>
  const store = open()
  onTestFinished(async () => {
    for (const engine of engines) await engine.close()
    execFileSync('chmod', ['-R', 'u+rwx', home])
    fs.rmSync(home, { recursive: true })
  })

  const at = (path: string) => join(workspace, path)
  const turns = (messageIds: string[], sessionId = 'main') => ({ workspace, sessionId, messageIds })
  const rig = {
    home,
    workspace,
    folder: settings.folder,
    store,
    open,
    at,
    turns,
    tree: () => readTree(workspace),
    read: (path: string) => fs.readFileSync(at(path), 'utf8'),
    exists: (path: string) => fs.existsSync(at(path)),
    remove: (path: string) => fs.rmSync(at(path), { recursive: true }),
    write(contents: Files) {
      for (const [path, content] of Object.entries(contents)) {
        fs.mkdirSync(dirname(at(path)), { recursive: true })
        fs.writeFileSync(at(path), content)
      }
    },
    shell: (script: string) =>
      execFileSync('sh', ['-ec', script], {
        cwd: workspace,
        encoding: 'utf8',
        stdio: 'pipe',
        env: {
          PATH: process.env.PATH,
          GIT_CONFIG_GLOBAL: devNull,
          GIT_AUTHOR_NAME: 'test',
          GIT_COMMITTER_NAME: 'test',
          EMAIL: 'test@example.invalid',
        },
      }),
    sql(statement: string, ...values) {
      using db = new DatabaseSync(join(settings.folder, 'store.db'))
      return db.prepare(statement).all(...values)
    },
    async begin(sessionId = 'main') {
      const messageId = randomUUID()
      must(await store.beginTurn({ workspace, sessionId, messageId }, Infinity))
      return messageId
    },
    end: async (sessionId = 'main') => must(await store.endTurn(sessionId, Infinity)),
    /** One call of the running turn: a shell script, a function that stands for a command, or an edit of these files. */
    async call(work: Files | string | (() => unknown), { sessionId = 'main', directory = workspace, ...more } = {}) {
      const isEdit = typeof work === 'object'
      const id = randomUUID()
      const start = { id, sessionId, directory, tool: 'test', text: typeof work === 'string' ? work : '' }
      const kind = isEdit ? { kind: 'edit', paths: Object.keys(work) } : { kind: 'command' }
      must(await store.beforeCall(sessionId, { ...start, ...kind, ...more }, Infinity))
      if (typeof work === 'string') rig.shell(`cd '${directory}'; ${work}`)
      else if (isEdit)
        rig.write(
          Object.fromEntries(
            Object.entries(work).map(([path, bytes]) => [relative(workspace, join(directory, path)), bytes]),
          ),
        )
      else await work()
      must(await store.afterCall(sessionId, { id, time: Date.now() }, Infinity))
    },
    /** A turn with one command, which writes these files or runs this script or function. Returns its message id. */
    async turn(work: Files | string | (() => unknown), sessionId = 'main') {
      const messageId = await rig.begin(sessionId)
      await rig.call(typeof work === 'object' ? () => rig.write(work) : work, { sessionId })
      await rig.end(sessionId)
      return messageId
    },
    /** A turn of several calls. A function among them runs between calls, as the user does. */
    async steps(...calls: (Files | string | (() => unknown))[]) {
      const messageId = await rig.begin()
      for (const work of calls) await (typeof work === 'function' ? work() : rig.call(work))
      await rig.end()
      return messageId
    },
    /** Begins a call and leaves it open. */
    async start(call = {}) {
      const start = {
        id: randomUUID(),
        kind: 'command',
        sessionId: 'main',
        directory: workspace,
        tool: 'test',
        text: '',
        ...call,
      }
      must(await store.beforeCall(start.sessionId, start, Infinity))
      return async () => must(await store.afterCall(start.sessionId, { id: start.id, time: Date.now() }, Infinity))
    },
    plan: async (...messageIds: string[]) => must(await store.planUndo(turns(messageIds))).plan,
    tryApply: (plan: Plan, request: Partial<ApplyRequest> = {}) =>
      store.apply({ planId: plan.id, sessionId: 'main', ...request }),
    async apply(plan: Plan, request: Partial<ApplyRequest> = {}) {
      const { entry } = must(await rig.tryApply(plan, request))
      return must(await store.commit(entry.id)).entry
    },
    undo: async (...messageIds: string[]) => rig.apply(await rig.plan(...messageIds)),
  }
  rig.write(files)
  return rig
}
