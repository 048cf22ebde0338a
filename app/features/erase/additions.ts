import type { Addition } from '../../ui/additions.ts'

export const additions: Addition[] = [
  { place: 'card', load: () => import('./SecretFlag.vue') },
  { place: 'inspector', order: -1, load: () => import('./SecretStrip.vue') },
  { place: 'overview', order: 20, load: () => import('./EraseButton.vue') },
]
