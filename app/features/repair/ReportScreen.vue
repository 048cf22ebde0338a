<script setup lang="ts">
import { computed } from 'vue'
import { formatBytes, formatNumber } from '../../locales/formats.ts'
import { effectText } from '../../locales/refusals.ts'
import { t } from '../../locales/repair.ts'
import { t as common } from '../../locales/shell.ts'
import { downloadJson } from '../../services/download.ts'
import { useOpenLog } from '../../services/open-log.ts'
import { problemCount } from '../../services/problems.ts'
import { navigate } from '../../services/route.ts'
import VerdictHeading from '../../ui/VerdictHeading.vue'
import WorkProgress from '../../ui/WorkProgress.vue'
import DamageMap from './DamageMap.vue'
import { groupFindings } from './finding-groups.ts'
import FindingCard from './FindingCard.vue'
import RepairPanel from './RepairPanel.vue'

const log = useOpenLog()
const groups = computed(() => (log.summary ? groupFindings(log.summary) : []))

const verdict = computed(() => {
  const { summary } = log
  if (!summary) return undefined
  if (summary.health === 'unsupported') return { tone: 'tone-warn', title: t('unsupported') }
  if (summary.health === 'damaged') {
    const title = common('problems', { count: problemCount(summary) })
    return { tone: 'tone-bad', title, detail: effectText(summary) }
  }
  const detail = t('healthyDetail', { events: formatNumber(summary.events), size: formatBytes(summary.fileBytes) })
  return { tone: 'tone-good', title: common('healthy'), detail }
})

function saveReport() {
  if (!log.summary) return
  const { header, health, release, impact, findingCounts, findings } = log.summary
  const report = { version: 1, file: log.entry?.path, header, health, release, impact, findingCounts, findings }
  downloadJson(report, 'integrity-report.json')
}
</script>

<template>
  <div v-if="log.summary && verdict" class="report page">
    <div class="overview">
      <VerdictHeading :tone="verdict.tone" :title="verdict.title">{{ verdict.detail }}</VerdictHeading>
      <DamageMap :groups="groups" :file-bytes="log.summary.fileBytes" />
    </div>
    <RepairPanel v-if="log.summary.health !== 'unsupported'" class="repair" :summary="log.summary" />
    <div v-if="groups.length" class="findings">
      <FindingCard v-for="group in groups" :key="group.code" :group="group" :release="log.summary.release" />
      <p>
        <button class="link" @click="saveReport">{{ t('saveReport') }}</button>
      </p>
    </div>
  </div>
  <WorkProgress v-else class="page-progress" :progress="log.progress" @cancel="navigate({})" />
</template>

<style scoped>
.report {
  grid-template: auto 1fr / minmax(0, 760px) 380px;
  gap: 20px 32px;
  align-items: start;
}
.verdict {
  margin-bottom: 16px;
}
.repair {
  grid-area: 1 / 2 / 3;
}
.findings {
  display: grid;
  grid-column: 1;
  grid-template-columns: minmax(0, 1fr);
  gap: 12px;
}
@media (width < 920px) {
  .report {
    grid-template: none / minmax(0, 760px);
    padding-top: 20px;
  }
  .repair {
    grid-area: auto;
  }
}
</style>
