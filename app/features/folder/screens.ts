import { t } from '../../locales/tabs.ts'
import { bridge } from '../../services/host.ts'
import type { Screen } from '../../services/route.ts'

/** It needs a DSH that is stopped, so the tab inside DSH does not have it. */
export const screens: Screen[] = bridge
  ? []
  : [{ id: 'folder', scope: 'app', order: 20, label: () => t('folder'), load: () => import('./FolderScreen.vue') }]
