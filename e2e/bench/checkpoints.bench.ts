// The checkpoint store, through its built worker, beside a shadow git repository on the same tree.
// FORGE_SIZES picks the numbers of files.
import { execFileSync } from 'node:child_process'
import { hash } from 'node:crypto'
import { appendFileSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { devNull } from 'node:os'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { openCheckpointStore } from '../../plugin-host/checkpoints/index.ts'
import { ROOT } from '../support/rig/paths.ts'
import { scratchFolder } from '../support/rig/scratch.ts'
import { measureInDsh } from './checkpointed-turn.ts'
import { interleave, printTable, type Row, SEED, time } from './measure.ts'

const SIZES = (process.env.FORGE_SIZES ?? '1000,8000,50000').split(',').map(Number)
const BEFORE_FIRST_PROMPT_MS = 300
const RULES =
  'node_modules/\ncoverage/\n*.log\n!keep.log\n.env*\n*.tsbuildinfo\n/tmp\n**/.cache\n.DS_Store\n*.py[cod]\n'

const filesUnder = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))

const diskMiB = (folder: string) => filesUnder(folder).reduce((sum, file) => sum + lstatSync(file).blocks / 2048, 0)

const shuffled = (paths: string[], count: number, salt = 0) =>
  paths
    .map((path) => hash('md5', `${SEED} ${salt} ${path}`) + path)
    .sort()
    .slice(0, count)
    .map((keyed) => keyed.slice(32))

/** Real source text, from this project's own dependencies. */
const SOURCES = filesUnder(join(ROOT, 'node_modules')).filter(
  (file) => /\.([cm]?[jt]s|json|md)$/.test(file) && lstatSync(file).size < 100_000,
)

/** A monorepo of distinct files, eight to a folder, with ignore files and things for them to ignore. */
function makeTree(workspace: string, count: number) {
  const write = (path: string, ...parts: (string | Buffer)[]) => {
    mkdirSync(dirname(join(workspace, path)), { recursive: true })
    writeFileSync(join(workspace, path), Buffer.concat(parts.map((part) => Buffer.from(part))))
    return path
  }
  write('.gitignore', RULES)
  const sources = shuffled(SOURCES, count)
  return Array.from({ length: count }, (_, n) => {
    const folder = `packages/group-${Math.floor(n / 2000)}/package-${Math.floor(n / 200)}`
    if (n % 200 === 0) {
      write(`${folder}/.gitignore`, '/lib\n*.generated.ts\n')
      for (const ignored of ['node_modules/a/index.js', 'lib/index.js', 'debug.log']) write(`${folder}/${ignored}`, 'x')
    }
    const path = `${folder}/src/part-${Math.floor(n / 8)}/file-${n}.ts`
    return write(path, `// ${n}\n`, readFileSync(sources[n % sources.length]))
  })
}

function must<Answer extends { ok: boolean }>(answer: Answer) {
  if (!answer.ok) throw new Error(JSON.stringify(answer))
  return answer as Extract<Answer, { ok: true }>
}

function forge(workspace: string, folder: string) {
  const open = () => openCheckpointStore({ folder, workerUrl: join(ROOT, 'dist/host/checkpoint-worker.js') })
  let store = open()
  let messageId = '0'
  const sessionId = 'bench'
  const call = (more = {}) => ({
    id: 'call',
    kind: 'command',
    sessionId,
    directory: workspace,
    tool: 'bash',
    text: 'npm test',
    ...more,
  })
  const afterCall = async (session = sessionId) =>
    must(await store.afterCall(session, { id: 'call', time: Date.now() }))
  const elsewhere = join(dirname(workspace), 'elsewhere')
  mkdirSync(elsewhere)
  return {
    beforeCall: async (more?: object) => must(await store.beforeCall(sessionId, call(more))),
    afterCall,
    /** Gives the time for which the shell call of a turn in an empty workspace has to wait. */
    async turnElsewhere() {
      const taken = await time(async () => {
        void store.beginTurn({ workspace: elsewhere, sessionId: 'other', messageId: crypto.randomUUID() })
        must(await store.beforeCall('other', call({ directory: elsewhere })))
      })
      await afterCall('other')
      must(await store.endTurn('other'))
      return taken
    },
    folder,
    start: async () => must(await store.recover()),
    warmUp: async () => must(await store.warmUp()),
    snapshot: async () => must(await store.beginTurn({ workspace, sessionId, messageId: (messageId += '0') })),
    endTurn: async () => must(await store.endTurn(sessionId)),
    async restore() {
      const { plan } = must(await store.planUndo({ workspace, sessionId, messageIds: [messageId] }))
      const { entry } = must(await store.apply({ planId: plan.id, sessionId }))
      must(await store.commit(entry.id))
    },
    async stop() {
      await store.close()
      store = open()
    },
  }
}

function shadowGit(workspace: string, folder: string) {
  const env = { ...process.env, GIT_DIR: folder, GIT_WORK_TREE: workspace, GIT_CONFIG_GLOBAL: devNull }
  const git = (...words: string[]) => execFileSync('git', words, { cwd: workspace, env, encoding: 'utf8' }).trim()
  const writeTree = () => (git('add', '-A'), git('write-tree'))
  let checkpoint = ''
  return {
    folder,
    start: () => git('init', '-q'),
    warmUp: () => undefined,
    beforeCall: () => undefined,
    afterCall: () => undefined,
    turnElsewhere: () => undefined,
    snapshot: () => (checkpoint = writeTree()),
    endTurn: writeTree,
    restore: () => (writeTree(), git('read-tree', '--reset', '-u', checkpoint)),
    stop: () => undefined,
  }
}

type Contender = ReturnType<typeof forge | typeof shadowGit>

async function measure(count: number) {
  using scratch = scratchFolder('bench')
  const workspace = join(scratch.path, 'workspace')
  const files = makeTree(workspace, count)
  const ours = forge(workspace, join(scratch.path, 'forge'))
  const peer = shadowGit(workspace, join(scratch.path, 'git'))
  // Git reads a file again while its time is that of the index, to the second.
  await sleep(1100)

  const rows: Row[] = []
  async function row(
    name: string,
    ratio: number,
    rounds: number,
    sample: (side: Contender) => Promise<number> | number,
  ) {
    const samples = await interleave({ ours: () => sample(ours), peer: () => sample(peer) }, rounds)
    rows.push({ name, ours: samples.ours, peer: samples.peer, target: { ratio: count === 8000 ? ratio : 1 } })
  }
  let edits = 0
  function changeTen() {
    const changed = shuffled(files, 10, ++edits).map((path) => join(workspace, path))
    const originals = changed.map((path) => ({ path, bytes: readFileSync(path) }))
    for (const path of changed) appendFileSync(path, `// edit ${edits}\n`)
    return originals
  }

  await row('First snapshot', 2.5, count > 8000 ? 1 : 3, async (side) => {
    await side.stop()
    rmSync(side.folder, { recursive: true, force: true })
    await side.start()
    return time(side.snapshot)
  })
  await row('Disk', 2, 1, (side) => diskMiB(side.folder))
  rows[1].unit = 'MiB'
  await row('Unchanged', 2, 21, (side) => time(side.snapshot))
  await row('Ten files changed', 2, 11, async (side) => {
    await side.snapshot()
    changeTen()
    return time(side.snapshot)
  })
  await ours.endTurn()
  await row('Restore ten files', 4, 11, async (side) => {
    await side.snapshot()
    await side.beforeCall()
    const originals = changeTen()
    await side.afterCall()
    await side.endTurn()
    const taken = await time(side.restore)
    for (const { path, bytes } of originals) if (!bytes.equals(readFileSync(path))) throw new Error(`Wrong: ${path}`)
    return taken
  })
  async function restart(side: Contender) {
    await side.snapshot()
    await side.turnElsewhere()
    await side.stop()
    await side.start()
  }
  // DSH warms the store up when it has started, for the latest workspaces, and for any other when a session of it is opened.
  await row('Unchanged, after a restart, in another workspace than the last', 1, 5, async (side) => {
    await restart(side)
    await side.warmUp()
    await sleep(BEFORE_FIRST_PROMPT_MS)
    return time(side.snapshot)
  })
  await row('The same, with no time at all to warm up', 0, 5, async (side) => {
    await restart(side)
    return time(side.snapshot)
  })
  delete rows.at(-1).target

  async function ownRow(name: string, under: number, rounds: number, sample: () => Promise<number>) {
    rows.push({
      name,
      ...(await interleave({ ours: sample }, rounds)),
      ...(count === 8000 && { target: { under } }),
    } as Row)
  }
  async function delayOf(call?: object) {
    const taken = await time(() => ours.beforeCall(call))
    await ours.afterCall()
    return taken
  }
  await ours.snapshot()
  await ownRow('A shell call waits', 20, 21, delayOf)
  await ownRow('An edit call waits', 5, 21, () => delayOf({ kind: 'edit', paths: [files[0]] }))
  await ownRow('A shell call in an empty workspace waits, during the first snapshot', 100, 1, async () => {
    await ours.stop()
    rmSync(ours.folder, { recursive: true })
    await ours.start()
    const first = ours.snapshot()
    await sleep(30)
    return (await Promise.all([ours.turnElsewhere(), first]))[0]
  })

  await ours.stop()
  if (count === 8000) rows.push(...(await measureInDsh(workspace)))
  printTable(
    `${count.toLocaleString('en')} files, ${diskMiB(workspace).toFixed(0)} MiB, seed ${SEED}`,
    rows,
    'Shadow git',
  )
}

for (const count of SIZES) await measure(count)
