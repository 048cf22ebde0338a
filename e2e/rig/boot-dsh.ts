// Starts a real `dsh web` that can only talk to a loopback model server.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync } from 'node:fs'
import { resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { dshBin } from './paths.ts'

const BOOT_TIMEOUT_MS = 120_000

export type StopSignal = 'SIGTERM' | 'SIGINT' | 'SIGKILL'

export interface BootOptions {
  home: string
  workspace: string
  modelUrl: string
  /** A folder whose node_modules holds DSH; the pinned one by default. */
  install?: string
  port?: number
  env?: Record<string, string>
  log?: (text: string) => void
}

/** Calls one of DSH's unary methods, such as `session.list`, or a plugin's on its own channel. Throws on a refusal. */
export async function callApi(origin: string, method: string, payload = {}, channel = '/api') {
  const response = await fetch(`${origin}${channel}/${method}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload }),
  })
  if (!response.ok) throw new Error(`${method}: HTTP ${response.status} ${await response.text()}`)
  const { result } = await response.json()
  if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result.error)}`)
  return result.value
}

export async function bootDsh({ install, home, workspace, modelUrl, port = 0, env, log }: BootOptions) {
  if (new URL(modelUrl).hostname !== '127.0.0.1') throw new Error('The model server must be on 127.0.0.1')
  const userHome = resolve(home, 'user-home')
  for (const folder of [userHome, workspace]) mkdirSync(folder, { recursive: true })
  const child = spawn(process.execPath, [dshBin(install), 'web', '--no-open', '--port', String(port)], {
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
      ...env,
    },
  })
  const exited = once(child, 'exit')
  let output = ''
  for (const pipe of [child.stdout, child.stderr]) {
    pipe.setEncoding('utf8').on('data', (text) => {
      output += text
      log?.(text)
    })
  }
  async function stop(signal: StopSignal = 'SIGTERM') {
    child.kill(signal)
    await exited
  }

  const deadline = Date.now() + BOOT_TIMEOUT_MS
  while (Date.now() < deadline && child.exitCode === null && child.signalCode === null) {
    await sleep(50)
    const url = /http:\/\/127\.0\.0\.1:\d+/.exec(output)?.[0]
    if (!url) continue
    const created = await callApi(url, 'workspace.create', { path: resolve(workspace) }).catch(() => undefined)
    if (created) return { url, pid: child.pid, workspaceId: created.workspace.workspaceId as string, stop, exited }
  }
  await stop('SIGKILL')
  throw new Error(`dsh web did not become ready:\n${output}`)
}
