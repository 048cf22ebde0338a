import type { Screen } from '../../services/route.ts'

/** It has no tab, because the toolbar's mark of health leads to it. */
export const screens: Screen[] = [{ id: 'report', scope: 'log', order: 20, load: () => import('./ReportScreen.vue') }]
