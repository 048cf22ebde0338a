import { t } from '../../locales/tabs.ts'
import { useOpenLog } from '../../services/open-log.ts'
import { problemCount } from '../../services/problems.ts'
import type { Screen } from '../../services/route.ts'

function badge() {
  const { summary } = useOpenLog()
  return summary ? problemCount(summary) : 0
}

export const screens: Screen[] = [
  { id: 'report', scope: 'log', order: 20, label: () => t('report'), badge, load: () => import('./ReportScreen.vue') },
]
