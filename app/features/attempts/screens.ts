import { t } from '../../locales/tabs.ts'
import { bridge } from '../../services/host.ts'
import type { Screen } from '../../services/route.ts'

const IN_DSH: Screen[] = [
  { id: 'attempts', scope: 'log', order: 14, label: () => t('attempts'), load: () => import('./AttemptsScreen.vue') },
  { id: 'compare', scope: 'dialog', load: () => import('./CompareScreen.vue') },
]

export const screens = bridge ? IN_DSH : []
