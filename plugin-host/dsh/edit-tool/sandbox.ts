// Stock `write` checks the sandbox and asks for approval itself, but for one file at a time and never for a removal.
import { Refusal } from '../../edit-tool/refusal.ts'
import type { Call, Escalation } from './call.ts'
import { type SandboxPolicy, serviceFor, type Target } from './api.ts'
import { codeOf } from '../../reason.ts'
import { toRefusal } from './errors.ts'

interface SandboxPackage {
  approveEscalation(request: object, approval: object): Promise<string>
  sandboxDenialMarker(mode: string): string
  escalationHintMarker(subject: string): string
}

const PACKAGE_NAME = '@deepseek-ai/dsh-sandbox'
const loadSandbox = () => import(/* @vite-ignore */ PACKAGE_NAME) as Promise<SandboxPackage>

/** From the narrowest to the widest. */
const MODES: unknown[] = ['read-only', 'workspace-write', 'danger-full-access']

const standingPolicyOf = ({ ctx, agent }: Call) =>
  serviceFor(ctx, agent, 'sandboxPolicy')?.resolve({ session: agent.session })

/**
 * Many models fill in both fields on every call. Only a wider mode with a reason is put to the user. Any other call runs
 * with the access that the session has, and a denial then says how to ask.
 */
export function escalationOf(call: Call, args: Record<string, unknown>): Escalation | undefined {
  const { sandbox_permissions: mode, justification } = args
  if (typeof mode !== 'string' || typeof justification !== 'string' || !justification.trim()) return undefined
  const isWider = call.fs.sandboxMode !== undefined && MODES.indexOf(mode) > MODES.indexOf(standingPolicyOf(call)?.mode)
  return isWider ? { sandbox_permissions: mode, justification } : undefined
}

/** The policy for the whole call, after one approval if it asks for wider access. Undefined if nothing confines. */
export async function policyFor(call: Call): Promise<SandboxPolicy | undefined> {
  const { ctx, agent, exec, fs, escalation } = call
  if (fs.sandboxMode === undefined) return undefined
  const standing = standingPolicyOf(call)
  if (!standing) throw new Refusal('denied', "The session's sandbox policy is not available.")
  if (!escalation) return standing
  try {
    const { sandbox_permissions: requestedMode, justification } = escalation
    const sandbox = await loadSandbox()
    const mode = await sandbox.approveEscalation(
      { requestedMode, justification, effectiveMode: standing.mode, subject: 'operation' },
      {
        approver: serviceFor(ctx, agent, 'approval'),
        agent,
        callId: exec.callId,
        toolName: exec.name,
        signal: exec.signal,
      },
    )
    return { ...standing, mode }
  } catch (error) {
    throw toRefusal(error, 'denied')
  }
}

/**
 * Has DSH's own sandbox judge a path. It has no call for that, so it is given an edit that cannot succeed: no file has
 * this version, and no text holds a NUL. The sandbox comes first, so the error shows how far the edit got.
 */
async function probe({ fs, exec }: Call, target: Target, policy: SandboxPolicy): Promise<unknown> {
  const edit = { oldString: '\0', newString: '\0', replaceAll: false }
  return fs.editText(target, edit, { version: 'never' }, exec.signal, policy).catch((error: unknown) => error)
}

export async function checkSandbox(call: Call, target: Target, policy: SandboxPolicy): Promise<void> {
  const cause = await probe(call, target, policy)
  if (codeOf(cause) === 'FS_SANDBOX_DENIED') {
    const sandbox = await loadSandbox()
    const message = `${sandbox.sandboxDenialMarker(policy.mode)}\n${sandbox.escalationHintMarker('operation')}`
    throw new Refusal('denied', message, { cause })
  }
  if (codeOf(cause) !== 'FS_STALE_VERSION') throw toRefusal(cause)
  // Passing means something only if this backend does turn the same probe away when it has to.
  if (codeOf(await probe(call, target, { ...policy, mode: 'read-only' })) !== 'FS_SANDBOX_DENIED') {
    throw new Refusal('denied', "This backend's sandbox cannot be checked in advance. Change one file per call.")
  }
}
