// The user's answer, once a workspace, to whether its code may run outside the sandbox for checks and formatting.
import { hash } from 'node:crypto'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { remember } from '../../remember.ts'
import { dataFolder } from '../core/home.ts'
import { serviceFor } from './api.ts'
import type { Call } from './call.ts'

const VERSION = 1
const asking = new Map<string, Promise<boolean>>()

const fileOf = (workspace: string) => join(dataFolder(), 'trust', `${hash('sha256', workspace).slice(0, 32)}.json`)

/** Undefined if the user has not been asked. A record that cannot be read is no yes, and is left as it is. */
async function storedAnswer(workspace: string): Promise<boolean | undefined> {
  const text = await readFile(fileOf(workspace), 'utf8').catch(() => undefined)
  try {
    const record = text === undefined ? undefined : (JSON.parse(text) as Record<string, unknown>)
    return record && record.version === VERSION && record.allowed === true
  } catch {
    return false
  }
}

async function ask({ ctx, agent, exec }: Call, workspace: string, program: string) {
  const approval = serviceFor(ctx, agent, 'approval')
  // Under this policy DSH answers no by itself, which is not the user's answer.
  if (!approval || approval.effectivePolicy(agent.session) === 'never') return false
  const en = `Let Message Forge run ${program} and this workspace's other checkers and formatters? They run code from the workspace, which the model can change, outside the sandbox. Your answer is kept for ${workspace}.`
  const zh = `允许 Message Forge 运行 ${program} 以及此工作区的其他检查和格式化工具吗？它们会在沙箱之外运行工作区中的代码，而模型可以修改这些代码。你的选择会为 ${workspace} 保留。`
  const { name: toolName, callId, signal } = exec
  const outcome = await approval.request({ agent, toolName, callId, signal, reason: en, displayReason: { en, zh } })
  if (outcome !== 'allowed-once' && outcome !== 'rejected') return false
  const allowed = outcome === 'allowed-once'
  await mkdir(dirname(fileOf(workspace)), { recursive: true })
  await writeFile(fileOf(workspace), JSON.stringify({ version: VERSION, workspace, allowed }))
  return allowed
}

/** Asks only if given the program that it is about. */
export async function mayRunCode(call: Call, workspace: string, program?: string): Promise<boolean> {
  const stored = await storedAnswer(workspace)
  if (stored !== undefined || !program) return stored ?? false
  return remember(asking, workspace, () =>
    ask(call, workspace, program)
      .catch(() => false)
      .finally(() => asking.delete(workspace)),
  )
}
