<script setup lang="ts">
import { ShieldAlert, ShieldCheck } from '@lucide/vue'
import { computed } from 'vue'
import { formatBytes, formatNumber } from '../../locales/formats.ts'
import { impactText } from '../../locales/refusals.ts'
import { t } from '../../locales/repair.ts'
import { t as common } from '../../locales/shell.ts'
import { download } from '../../services/download.ts'
import { useOpenLog } from '../../services/open-log.ts'
import { problemCount, worstImpact } from '../../services/problems.ts'
import { navigate } from '../../services/route.ts'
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
  if (summary.health === 'unsupported') return { tone: 'tone-warn', icon: ShieldAlert, title: t('unsupported') }
  if (summary.health === 'damaged') {
    const title = common('problems', { count: problemCount(summary) })
    return { tone: 'tone-bad', icon: ShieldAlert, title, detail: impactText(worstImpact(summary)) }
  }
  const detail = t('healthyDetail', { events: formatNumber(summary.events), size: formatBytes(summary.fileBytes) })
  return { tone: 'tone-good', icon: ShieldCheck, title: common('healthy'), detail }
})

function saveReport() {
  if (!log.summary) return
  const { header, health, findingCounts, findings } = log.summary
  const report = { version: 1, file: log.entry?.path, header, health, findingCounts, findings }
  download(new Blob([JSON.stringify(report, null, 2)]), 'integrity-report.json')
}
</script>

<template>
  <div v-if="log.summary && verdict" class="report">
    <div class="overview">
      <div class="verdict row" :class="verdict.tone">
        <span class="sign"><component :is="verdict.icon" /></span>
        <div>
          <h2>{{ verdict.title }}</h2>
          <p class="quiet">{{ verdict.detail }}</p>
        </div>
      </div>
      <DamageMap :groups="groups" :file-bytes="log.summary.fileBytes" />
    </div>
    <RepairPanel v-if="log.summary.health !== 'unsupported'" class="repair" :summary="log.summary" />
    <div v-if="groups.length" class="findings">
      <FindingCard v-for="group in groups" :key="group.code" :group="group" />
      <p>
        <button class="link" @click="saveReport">{{ t('saveReport') }}</button>
      </p>
    </div>
  </div>
  <WorkProgress v-else class="waiting" :progress="log.progress" @cancel="navigate({})" />
</template>

<style scoped>
.report {
  display: grid;
  grid-template: auto 1fr / minmax(0, 760px) 380px;
  gap: 20px 32px;
  align-items: start;
  justify-content: center;
  padding: 28px 16px 48px;
}
.verdict {
  gap: 14px;
  margin-bottom: 16px;
}
.sign {
  display: grid;
  flex: none;
  place-items: center;
  width: 48px;
  height: 48px;
  border-radius: 14px;
  background: var(--tone-fill);
  color: var(--tone);
}
.sign .lucide {
  width: 24px;
  height: 24px;
}
h2 {
  font-size: 20px;
  line-height: 1.3;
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
.waiting {
  max-width: 560px;
  margin: 20vh auto;
  padding: 0 16px;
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
