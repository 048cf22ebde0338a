import type { ClientAdapter, Row } from './adapter.ts'
import { guarded } from './Guard.tsx'
import { followCommand } from './rollback/actions.ts'
import { RollbackBanner } from './rollback/RollbackBanner.tsx'
import { SidebarButton } from './SidebarButton.tsx'
import { Tab } from './Tab.tsx'
import { EditingBanner } from './turns/EditingBanner.tsx'

const ROWS = import.meta.glob<Row>('./rows/*.tsx', { eager: true, import: 'row' })

export const STYLES = Object.values(
  import.meta.glob<string>('./**/*.css', { eager: true, query: '?inline', import: 'default' }),
).join('')

export function start(dsh: ClientAdapter) {
  for (const row of Object.values(ROWS)) guarded(() => dsh.addRow(row))
  guarded(() => dsh.addAboveComposer('message-forge-editing', EditingBanner))
  guarded(() => dsh.addAboveComposer('message-forge-rollback', RollbackBanner))
  guarded(() => dsh.afterCommand('rollback-undo', (id, ok) => void followCommand(dsh, id, ok).catch(console.error)))
  guarded(() => dsh.addTab('Message Forge', Tab))
  guarded(() => dsh.addToSidebar('message-forge', SidebarButton))
}
