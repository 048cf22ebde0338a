import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { devNull, tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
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
    /** A turn that writes these files, or runs this shell script or function. Returns its message id. */
    async turn(work: Files | string | (() => unknown), sessionId = 'main') {
      const messageId = await rig.begin(sessionId)
      if (typeof work === 'string') rig.shell(work)
      else if (typeof work === 'function') await work()
      else rig.write(work)
      await rig.end(sessionId)
      return messageId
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
