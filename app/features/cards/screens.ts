import { t } from '../../locales/tabs.ts'
import type { Screen } from '../../services/route.ts'

export const screens: Screen[] = [
  { id: 'cards', scope: 'log', order: 10, label: () => t('cards'), load: () => import('./CardsScreen.vue') },
]
