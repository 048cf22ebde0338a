import { t } from '../../locales/tabs.ts'
import type { Screen } from '../../services/route.ts'

export const screens: Screen[] = [
  { id: 'drafts', scope: 'log', order: 15, label: () => t('drafts'), load: () => import('./DraftsScreen.vue') },
]
