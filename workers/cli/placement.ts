// What is left for the user to do once a repaired log is written.
import { readdirSync } from 'node:fs'
import { dirname, isAbsolute, join, resolve } from 'node:path'
import type { WrittenLog } from '../engine/api/types.ts'
import { parseLogName } from '../engine/format/location.ts'
import { sessionsFolderAbove } from './disk-folder.ts'
import { dshSessionsFolder } from './dsh-home.ts'

interface Repaired {
  /** The file that was named. */
  original: string
  out: string
  keepId: boolean
}

/** Without its newest log, DSH goes back to an older one beside it. */
function setAsideStep({ findings, path }: WrittenLog, { original, out, keepId }: Repaired) {
  const isSound = findings.every(({ impact }) => impact === 'none') && original.endsWith('.zstd')
  if (isSound && !keepId) return []
  if (!sessionsFolderAbove(original))
    return ['If the original is in the sessions folder, add .bak to its name, and to that of every log beside it.']
  const folder = dirname(resolve(original))
  const logs = readdirSync(folder).flatMap((name) => (parseLogName(name) ? join(folder, name) : []))
  const originals = [...new Set([resolve(original), ...logs])].filter((log) => log !== resolve(out, ...path))
  return originals.map((log) => `Add .bak to the name of ${log}`)
}

function whereToFind({ header: { origin } }: WrittenLog, keepId: boolean) {
  if (origin === 'subagent')
    return keepId
      ? 'Open it from the session that started it.'
      : "It is a subagent's log, which its parent finds only with --keep-id."
  if (keepId) return 'The session is where it was in the sidebar, or else under Ungrouped.'
  return `Unfold Ungrouped, at the end of the sidebar. Until it is opened, the session is called Untitled, or after its working directory.`
}

export function placementSteps(written: WrittenLog, repaired: Repaired) {
  const { header, path, imported } = written
  const sessions = sessionsFolderAbove(repaired.original) ?? dshSessionsFolder()
  const steps = [
    'Stop DSH.',
    ...setAsideStep(written, repaired),
    ...(resolve(repaired.out) === sessions ? [] : [`Put the new file at exactly ${join(sessions, ...path)}`]),
    `Start DSH. ${whereToFind(written, repaired.keepId)}`,
  ]
  const { cwd = '' } = header
  return [
    ...steps.map((step, at) => `${at + 1}. ${step}`),
    ...(imported ? [`It is imported: it goes on in ${cwd}, read-only, and without any queued prompt.`] : []),
    ...(isAbsolute(cwd) ? [] : [`DSH on this system refuses the working directory ${cwd}. Give another with --cwd.`]),
  ]
}
