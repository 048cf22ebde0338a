import { createRequire } from 'node:module'
import { dirname, extname, join } from 'node:path'
import type { Config, ServerConfig } from '../config.ts'
import type { Program } from '../programs/find.ts'

export interface ServerSpec extends ServerConfig {
  env?: Program['env']
  /** Then it needs the user's yes. One that the user configured has it. */
  runsWorkspaceCode?: boolean
  /** On PATH, as opposed to configured or built in. */
  wasFound?: boolean
}

const SCRIPT_IDS: Record<string, string | undefined> = {
  ts: 'typescript',
  mts: 'typescript',
  cts: 'typescript',
  tsx: 'typescriptreact',
  js: 'javascript',
  mjs: 'javascript',
  cjs: 'javascript',
  jsx: 'javascriptreact',
}

/** Only those that differ from the extension. */
const OTHER_IDS: Record<string, string | undefined> = {
  py: 'python',
  pyi: 'python',
  rs: 'rust',
  rb: 'ruby',
  h: 'c',
  cc: 'cpp',
  cxx: 'cpp',
  hh: 'cpp',
  hpp: 'cpp',
  hxx: 'cpp',
  cs: 'csharp',
  kt: 'kotlin',
  sh: 'shellscript',
  md: 'markdown',
  yml: 'yaml',
}

export const extensionOf = (path: string): string => extname(path).toLowerCase()

export const isScript = (path: string): boolean => Object.hasOwn(SCRIPT_IDS, extensionOf(path).slice(1))

export const isSwitchedOff = (path: string, config: Config): boolean =>
  config.lspServers.get(extensionOf(path)) === false

export function languageIdOf(path: string, config: Config): string {
  const extension = extensionOf(path)
  const configured = config.lspServers.get(extension) || undefined
  const name = extension.slice(1)
  return configured?.languageId ?? SCRIPT_IDS[name] ?? OTHER_IDS[name] ?? name
}

// Type acquisition runs npm and downloads packages.
const NO_ACQUISITION = {
  disableAutomaticTypeAcquisition: true,
  tsserver: { automaticTypeAcquisition: { enabled: false } },
}

/** The TypeScript 7 that was installed with this package, never the workspace's. */
function builtInServer(): ServerSpec | undefined {
  try {
    const manifest = createRequire(import.meta.url).resolve('typescript-native/package.json')
    const platform = createRequire(manifest).resolve(
      `@typescript/typescript-${process.platform}-${process.arch}/package.json`,
    )
    return {
      command: [join(dirname(platform), 'lib', process.platform === 'win32' ? 'tsc.exe' : 'tsc'), '--lsp', '--stdio'],
      initializationOptions: { runExternalCode: false, enableTelemetry: false, disablePushDiagnostics: true },
      settings: { 'js/ts': NO_ACQUISITION, typescript: NO_ACQUISITION },
      env: { PATH: '' },
    }
  } catch {
    // It is an optional dependency.
    return undefined
  }
}

let builtIn: ServerSpec | undefined

export function chooseServer(path: string, config: Config): ServerSpec | undefined {
  const configured = config.lspServers.get(extensionOf(path)) || undefined
  if (!isScript(path)) return configured
  const server = configured ?? config.lspCommand
  if (!server) return (builtIn ??= builtInServer())
  return {
    ...server,
    initializationOptions: { disableAutomaticTypingAcquisition: true, ...server.initializationOptions },
    settings: { 'js/ts': NO_ACQUISITION, ...server.settings },
  }
}
