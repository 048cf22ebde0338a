import { t } from '../../locales/tabs.ts'
import { bridge } from '../../services/host.ts'
import type { Screen } from '../../services/route.ts'

const history = { id: 'history', order: 90, label: () => t('history'), load: () => import('./HistoryScreen.vue') }

export const screens: Screen[] = bridge
  ? [
      { ...history, scope: 'app' },
      { ...history, scope: 'log' },
      { id: 'rollback', scope: 'dialog', load: () => import('./RollbackDialog.vue') },
      { id: 'attempt-files', scope: 'dialog', load: () => import('./CompareDialog.vue') },
    ]
  : []
