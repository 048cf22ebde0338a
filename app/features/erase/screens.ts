import type { Screen } from '../../services/route.ts'

export const screens: Screen[] = [{ id: 'erase', scope: 'dialog', load: () => import('./EraseDialog.vue') }]
