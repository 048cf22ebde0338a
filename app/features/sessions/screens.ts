import { t } from '../../locales/tabs.ts'
import { bridge } from '../../services/host.ts'
import type { Screen } from '../../services/route.ts'

const IN_DSH: Screen[] = [
  { id: 'sessions', scope: 'app', order: 5, label: () => t('sessions'), load: () => import('./SessionsScreen.vue') },
]

export const screens = bridge ? IN_DSH : []
