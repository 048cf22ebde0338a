import { inLanguage } from '../../locales/i18n.ts'
import { bridge } from '../../services/host.ts'
import type { Screen } from '../../services/route.ts'

// The feature's other texts load with its screens.
const label = () => inLanguage({ en: 'History', zh: '历史记录' })
const history = { id: 'history', order: 90, label, load: () => import('./HistoryScreen.vue') }

export const screens: Screen[] = bridge
  ? [
      { ...history, scope: 'app' },
      { ...history, scope: 'log' },
      { id: 'rollback', scope: 'dialog', order: 0, label, load: () => import('./RollbackDialog.vue') },
      { id: 'attempt-files', scope: 'dialog', order: 0, label, load: () => import('./CompareDialog.vue') },
    ]
  : []
