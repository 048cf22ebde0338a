// The servers that are looked for on the user's PATH, each set up to download nothing.
import { readdir } from 'node:fs/promises'
import { devNull } from 'node:os'
import { join } from 'node:path'
import { findProgram, type Program } from '../programs/find.ts'
import { runProgram } from '../programs/run.ts'
import type { Language } from '../syntax/languages.ts'
import type { LocalFolder } from '../workspace.ts'
import type { ServerSpec } from './server-choice.ts'

type SetUp = Omit<ServerSpec, 'command'> & { args?: string[] }

interface Known {
  names: string[]
  /** Throws if the program is of no use. */
  setUp(program: Program, folder: LocalFolder): SetUp | Promise<SetUp>
}

/** `-I -S` keeps Python from running the start-up hooks that a project in development can add. */
const LIST_PACKAGE_FOLDERS = [
  '-I',
  '-S',
  '-c',
  'import site; print(*site.getsitepackages(), site.getusersitepackages(), sep="\\n")',
]

async function pythonPackageFolders(folder: LocalFolder): Promise<string[]> {
  const environments = [join(folder.root, '.venv'), join(folder.root, 'venv'), process.env.VIRTUAL_ENV ?? []].flat()
  const ofEnvironments = environments.map(async (home) => {
    const versions = await readdir(join(home, 'lib')).catch(() => [])
    return versions.map((name) => join(home, 'lib', name, name === 'site-packages' ? '' : 'site-packages'))
  })
  const python = findProgram('python3', folder) ?? findProgram('python', folder)
  const printed =
    python && !python.runsWorkspaceCode ? await runProgram(python, LIST_PACKAGE_FOLDERS).catch(() => '') : ''
  return [...(await Promise.all(ofEnvironments)).flat(), ...printed.split(/\r?\n/).filter(Boolean)]
}

const PYRIGHT: Known = {
  names: ['pyright-langserver', 'basedpyright-langserver'],
  async setUp(_, folder) {
    // Pyright would start Python to find the packages, and so run those hooks. It is told where they are instead.
    const analysis = { extraPaths: await pythonPackageFolders(folder), autoSearchPaths: true }
    return {
      args: ['--stdio'],
      settings: { python: { pythonPath: join(devNull, 'python'), analysis }, basedpyright: { analysis } },
      // Its wrapper from PyPI asks the network for a newer version.
      env: { PYRIGHT_PYTHON_IGNORE_WARNINGS: '1' },
    }
  },
}

const GOPLS: Known = {
  names: ['gopls'],
  setUp: () => ({
    initializationOptions: { pullDiagnostics: true },
    // A go.mod can name a toolchain to run, cgo runs a compiler, and git runs what a repository configures.
    env: {
      GOTOOLCHAIN: 'local',
      CGO_ENABLED: '0',
      GOFLAGS: '-buildvcs=false',
      GOPACKAGESDRIVER: 'off',
      GOPROXY: 'off',
      GONOPROXY: 'none',
      GOSUMDB: 'off',
    },
  }),
}

const CLANGD: Known = {
  names: ['clangd'],
  // It runs a project's compiler only if a flag allows that.
  setUp: () => ({ args: ['--background-index=false', '--clang-tidy=false'], env: { CLANGD_FLAGS: undefined } }),
}

const RUST_ANALYZER: Known = {
  names: ['rust-analyzer'],
  async setUp(program) {
    // rustup puts a program of this name on PATH whether or not the server is installed.
    if (!program.runsWorkspaceCode) await runProgram(program, ['--version'])
    // Even without build scripts and macros, cargo runs the compiler that a project names.
    return {
      runsWorkspaceCode: true,
      initializationOptions: { checkOnSave: false },
      env: { CARGO_NET_OFFLINE: 'true' },
    }
  },
}

export const KNOWN_SERVERS: Partial<Record<Language, Known>> = {
  python: PYRIGHT,
  go: GOPLS,
  c: CLANGD,
  cpp: CLANGD,
  rust: RUST_ANALYZER,
}

export async function findServer(known: Known, folder: LocalFolder): Promise<ServerSpec | undefined> {
  const programs = known.names.flatMap((name) => findProgram(name, folder) ?? [])
  const program = programs.find(({ runsWorkspaceCode }) => !runsWorkspaceCode) ?? programs[0]
  if (!program) return undefined
  try {
    const { args = [], env, ...spec } = await known.setUp(program, folder)
    const { path, runsWorkspaceCode } = program
    return { runsWorkspaceCode, ...spec, wasFound: true, command: [path, ...args], env: { ...program.env, ...env } }
  } catch {
    return undefined
  }
}
