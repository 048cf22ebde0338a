import type { ClientAdapter, Row } from './adapter.ts'
import { guarded } from './Guard.tsx'
import { NoticeBanner } from './NoticeBanner.tsx'
import { addRewind } from './rewind/rewind.ts'
import { followCommand } from './rollback/actions.ts'
import { OtherFilesBanner } from './rollback/OtherFilesBanner.tsx'
import { RollbackBanner } from './rollback/RollbackBanner.tsx'
import { SidebarButton } from './SidebarButton.tsx'
import { PrepareTab, Tab } from './Tab.tsx'
import { deleteItem } from './trash/menu-item.ts'
import { EditingBanner } from './turns/EditingBanner.tsx'
import { followConversation } from './turns/move.ts'
import { PagerBanner } from './turns/Pager.tsx'
import { StoppedBanner } from './turns/StoppedBanner.tsx'
import { TurnActions } from './turns/TurnActions.tsx'

const ROWS = import.meta.glob<Row>('./rows/*.tsx', { eager: true, import: 'row' })

export const STYLES = Object.values(
  import.meta.glob<string>('./**/*.css', { eager: true, query: '?inline', import: 'default' }),
).join('')

export function start(dsh: ClientAdapter) {
  for (const row of Object.values(ROWS)) guarded(() => dsh.addRow(row))
  guarded(() => dsh.addTurnActions(TurnActions))
  guarded(() => followConversation(dsh))
  guarded(() => dsh.addAboveComposer('message-forge-pager', PagerBanner))
  guarded(() => dsh.addAboveComposer('message-forge-stopped', StoppedBanner))
  guarded(() => dsh.addAboveComposer('message-forge-notice', NoticeBanner))
  guarded(() => dsh.addAboveComposer('message-forge-editing', EditingBanner))
  guarded(() => dsh.addAboveComposer('message-forge-rollback', RollbackBanner))
  guarded(() => dsh.addAboveComposer('message-forge-other-files', OtherFilesBanner))
  guarded(() =>
    dsh.afterCommand('rollback-undo', (id, answer) => void followCommand(dsh, id, answer).catch(console.error)),
  )
  guarded(() => dsh.addToSessionMenu?.(deleteItem(dsh)))
  guarded(() => addRewind(dsh))
  guarded(() => dsh.addTab('Message Forge', Tab))
  guarded(() => dsh.addAboveComposer('message-forge-prepare-tab', PrepareTab))
  guarded(() => dsh.addToSidebar('message-forge', SidebarButton))
}
