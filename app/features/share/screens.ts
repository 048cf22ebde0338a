import { t } from '../../locales/tabs.ts'
import type { Screen } from '../../services/route.ts'

export const screens: Screen[] = [
  { id: 'share', scope: 'log', order: 40, label: () => t('share'), load: () => import('./ShareScreen.vue') },
]
