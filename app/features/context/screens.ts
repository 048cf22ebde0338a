import type { Screen } from '../../services/route.ts'

export const screens: Screen[] = [
  { id: 'context', scope: 'log', order: 11, load: () => import('./FreeScreen.vue') },
  { id: 'free-context', scope: 'dialog', load: () => import('./FreeDialog.vue') },
]
