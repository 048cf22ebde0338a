import type { ClientAdapter, Row } from './adapter.ts'
import { guarded } from './Guard.tsx'
import { Tab } from './Tab.tsx'

const ROWS = import.meta.glob<Row>('./rows/*.tsx', { eager: true, import: 'row' })

export const STYLES = Object.values(
  import.meta.glob<string>('./**/*.css', { eager: true, query: '?inline', import: 'default' }),
).join('')

export function start(dsh: ClientAdapter) {
  for (const row of Object.values(ROWS)) guarded(() => dsh.addRow(row))
  if (dsh.appUrl) guarded(() => dsh.addTab('Message Forge', Tab))
}
