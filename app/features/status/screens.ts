import { t } from '../../locales/tabs.ts'
import { bridge } from '../../services/host.ts'
import type { Screen } from '../../services/route.ts'

export const screens: Screen[] = bridge
  ? [{ id: 'status', scope: 'app', order: 90, label: () => t('status'), load: () => import('./StatusScreen.vue') }]
  : []
