import type { Addition } from '../../ui/additions.ts'

export const additions: Addition[] = [
  { place: 'toolbar', load: () => import('./FreeButton.vue') },
  { place: 'overview', load: () => import('./ContextOverview.vue') },
  { place: 'inspector', load: () => import('./CompactedStrip.vue') },
  { place: 'selection', load: () => import('./BringBackButton.vue') },
]
