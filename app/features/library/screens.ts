import { t } from '../../locales/library.ts'
import type { Screen } from '../../services/route.ts'
import LibraryScreen from './LibraryScreen.vue'

export const screens: Screen[] = [
  // The first screen comes with the shell, which saves a round trip.
  {
    id: 'library',
    scope: 'app',
    order: 10,
    label: () => t('library'),
    load: () => Promise.resolve({ default: LibraryScreen }),
  },
]
