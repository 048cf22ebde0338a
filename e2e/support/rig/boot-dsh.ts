// Starts a real `dsh web` that can only talk to a loopback model server.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { connect } from './dsh-wire.ts'
import { dshBin, OLDEST_DSH, type Release } from './paths.ts'

const BOOT_TIMEOUT_MS = 120_000

export type StopSignal = 'SIGTERM' | 'SIGINT' | 'SIGKILL'

export interface BootOptions {
  home: string
  workspace: string
  modelUrl: string
  release: Release
  port?: number
  env?: Record<string, string>
  log?: (text: string) => void
}

/** The rows whose public endpoints no variable moves, and one whose package the wheel leaves out. */
const loopbackPatch = (modelUrl: string) => [
  { id: 'web-deepseek-api', config: { apiKeyEnv: 'DEEPSEEK_API_KEY', baseURL: modelUrl } },
  { id: 'deepseek-account', config: { platformOrigin: modelUrl, inferenceOrigin: modelUrl, allowLoopbackHttp: true } },
  { id: 'ui-plugin-manager', config: { registryProbeEnabled: false } },
  { id: 'plugin-manager', config: { fallbackRegistries: [] } },
  { id: 'office-to-pdf', disabled: true },
]

export async function bootDsh({ release, home, workspace, modelUrl, port = 0, env, log }: BootOptions) {
  if (new URL(modelUrl).hostname !== '127.0.0.1') throw new Error('The model server must be on 127.0.0.1')
  const userHome = resolve(home, 'user-home')
  for (const folder of [userHome, workspace]) mkdirSync(folder, { recursive: true })
  const patch = join(userHome, 'loopback.patch.yml')
  writeFileSync(patch, JSON.stringify(loopbackPatch(modelUrl)))
  const profile = release.version === OLDEST_DSH.version ? ['web'] : ['--profile', 'web', '--patch', patch]
  const child = spawn(process.execPath, [dshBin(release), ...profile, '--no-open', '--port', String(port)], {
    cwd: workspace,
    stdio: ['ignore', 'pipe', 'pipe'],
    // Built from nothing, so no real key, proxy or skill folder reaches the session.
    env: {
      PATH: process.env.PATH,
      HOME: userHome,
      ...(process.platform === 'win32' && { USERPROFILE: userHome }),
      DSH_HOME: resolve(home),
      DSH_TELEMETRY_DISABLED: '1',
      DEEPSEEK_API_KEY: 'scripted',
      DEEPSEEK_BASE_URL: modelUrl,
      // Web search has a public default of its own.
      DEEPSEEK_SEARCH_BASE_URL: modelUrl,
      // The Plugins page runs pnpm and npm.
      npm_config_registry: modelUrl,
      npm_config_update_notifier: 'false',
      ...env,
    },
  })
  const exited = once(child, 'exit')
  let output = ''
  let printed = Promise.withResolvers()
  for (const pipe of [child.stdout, child.stderr]) {
    pipe.setEncoding('utf8').on('data', (text) => {
      output += text
      log?.(text)
      printed.resolve()
    })
  }
  async function stop(signal: StopSignal = 'SIGTERM') {
    child.kill(signal)
    await exited
  }

  const deadline = Date.now() + BOOT_TIMEOUT_MS
  while (Date.now() < deadline && child.exitCode === null && child.signalCode === null) {
    // Its address is printed when it is ready, and a benchmark must not see that late.
    await Promise.race([sleep(50), printed.promise])
    printed = Promise.withResolvers()
    const pageUrl = /http:\/\/127\.0\.0\.1:\d+(\/\?token=[\w-]+)?(?=\s)/.exec(output)?.[0]
    if (!pageUrl) continue
    const wire = await connect(pageUrl).catch(() => undefined)
    const created = await wire?.call('workspace.create', { path: resolve(workspace) }).catch(() => undefined)
    if (!created) continue
    const { workspaceId } = created.workspace
    return { url: new URL(pageUrl).origin, pageUrl, ...wire, pid: child.pid, workspaceId, stop, exited }
  }
  await stop('SIGKILL')
  throw new Error(`dsh web did not become ready:\n${output}`)
}
