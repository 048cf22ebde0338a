// The line under each file of a preview: who changed it, or why it is not ticked.
import type { Doubt, Plan, PlannedFile } from '../../../plugin-host/checkpoints/types.ts'
import { t } from '../../locales/rollback.ts'

const COMMAND_LENGTH = 80

function shortened(command: string) {
  const line = command.trim().replace(/\s+/g, ' ')
  return line.length > COMMAND_LENGTH ? `${line.slice(0, COMMAND_LENGTH).toWellFormed()}…` : line
}

/** `titles` are those of sessions, by id. */
export function doubtText(doubt: Doubt, titles: Record<string, string>) {
  if (doubt.reason === 'overlap')
    return t('overlap', { names: doubt.sessionIds.map((id) => titles[id] ?? id).join(', ') })
  if ('command' in doubt) return t(`${doubt.reason}Doubt`, { command: shortened(doubt.command) })
  return t(`${doubt.reason}Doubt`, { path: 'of' in doubt ? doubt.of : 'to' in doubt ? doubt.to : '' })
}

export function noteOn(file: PlannedFile, action: Plan['action'], titles: Record<string, string>) {
  const { git, doubt, conflict, merged, byEditTool, commands, ignored, move, group, withDoubts } = file
  if (git)
    return [t(`${git.action}GitNote`, { to: git.to }), git.keptAs && t('keptAs', { ref: git.keptAs })]
      .filter(Boolean)
      .join(' ')
  if (doubt) return doubtText(doubt, titles)
  if (conflict) return t(file.from ? 'conflictNote' : 'deletedNote')
  const authors = [
    byEditTool && t('byEditTool'),
    ...commands.map((command) => t('byCommand', { command: shortened(command) })),
  ].filter(Boolean)
  return [
    ...(authors.length === 0 && action === 'undo' ? [t('duringTurn')] : authors),
    merged && !withDoubts && t('mergedNote'),
    move && file.from?.type === 'folder' && t('movesWhole'),
    group && t('wholeDatabase'),
    ignored && t('ignoredByGit'),
  ]
    .filter(Boolean)
    .join(' · ')
}
