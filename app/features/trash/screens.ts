import type { Screen } from '../../services/route.ts'

export const screens: Screen[] = [{ id: 'delete', scope: 'dialog', load: () => import('./DeleteDialog.vue') }]
