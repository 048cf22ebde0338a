import { t } from '../../locales/tabs.ts'
import { bridge } from '../../services/host.ts'
import type { Screen } from '../../services/route.ts'

export const screens: Screen[] = bridge
  ? [
      { id: 'changes', scope: 'log', order: 12, label: () => t('changes'), load: () => import('./ChangesScreen.vue') },
      { id: 'turn-changes', scope: 'dialog', load: () => import('./ChangesDialog.vue') },
    ]
  : []
