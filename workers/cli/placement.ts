// What is left for the user to do once a repaired log is written.
import { homedir } from 'node:os'
import { isAbsolute, join, resolve } from 'node:path'
import { FINDINGS } from '../engine/api/codes.ts'
import type { WrittenLog } from '../engine/api/types.ts'

export function placementSteps(
  { header: { cwd }, path, imported, findings }: WrittenLog,
  out: string,
  keepsId: boolean,
) {
  const sessions = resolve(process.env.DSH_HOME || join(homedir(), '.dsh'), 'sessions')
  const steps = [
    resolve(out) === sessions
      ? 'It is in place. DSH lists it from its next start.'
      : `Stop DSH and put this file at exactly ${join(sessions, ...path)}`,
    keepsId && "It has the original's id, so first add .bak to the original's name.",
    !keepsId &&
      findings.some(({ code }) => FINDINGS[code].impact === 'startup') &&
      'The original can stop DSH from starting. If it is in the sessions folder, add .bak to its name.',
    imported && `It is imported: it goes on in ${cwd ?? 'no folder'}, read-only, and without any queued prompt.`,
    cwd === undefined
      ? 'The session has no working directory. Give one with --cwd.'
      : !isAbsolute(cwd) && `DSH on this system refuses the working directory ${cwd}. Give another with --cwd.`,
  ]
  return steps.filter((step) => typeof step === 'string')
}
