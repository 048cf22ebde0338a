<script setup lang="ts">
import { CircleCheck, Download } from '@lucide/vue'
import { computed } from 'vue'
import { isBeyondRepair } from '../../../workers/engine/api/codes.ts'
import { mayHaveLost } from '../../../workers/engine/api/findings.ts'
import type { LogSummary } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/repair.ts'
import { bridge } from '../../services/host.ts'
import { useOpenLog } from '../../services/open-log.ts'
import { isRepairable } from '../../services/problems.ts'
import { hrefOf, route } from '../../services/route.ts'
import { useStaging } from '../../services/staging.ts'
import PlacementSteps from '../../ui/PlacementSteps.vue'
import RepairLosses from '../../ui/RepairLosses.vue'
import WorkProgress from '../../ui/WorkProgress.vue'
import ContinueInDsh from './ContinueInDsh.vue'
import OtherCopies from './OtherCopies.vue'
import { useRepair } from './repair.ts'
import RepairChoices from './RepairChoices.vue'
import WayOut from './WayOut.vue'

const props = defineProps<{ summary: LogSummary }>()

const [log, repair, staging] = [useOpenLog(), useRepair(), useStaging()]
const isDamaged = computed(() => isRepairable(props.summary))
const uncured = computed(() => props.summary.findings.find(isBeyondRepair))
const mayLack = computed(() => mayHaveLost(props.summary.findingCounts))
/** DSH stores its logs compressed, so a plain one in its folder is in the way however sound it is. */
const isInTheWay = computed(() => isDamaged.value || repair.choices.keepId || !log.entry?.path.endsWith('.zstd'))
</script>

<template>
  <section class="panel">
    <p v-if="staging.count" class="staged callout tone-warn">
      {{ t('staged', { count: staging.count }) }} <a :href="hrefOf({ log: route.log })">{{ t('toStaged') }}</a>
    </p>
    <WayOut v-if="uncured" :finding="uncured" />
    <ContinueInDsh v-if="bridge && (isDamaged || !uncured || !log.entry?.place)" :summary="summary" />
    <h2 class="section-title">{{ t(isDamaged ? 'repairTitle' : 'copyTitle') }}</h2>
    <p class="quiet">
      {{ t(repair.choices.keepId ? 'promiseSameId' : 'promise', { version: summary.header.version }) }}
    </p>
    <OtherCopies v-if="mayLack" />
    <RepairChoices :summary="summary" />
    <button
      class="button large download"
      :class="{ primary: !bridge && (isDamaged || !uncured) }"
      :aria-disabled="Boolean(repair.progress)"
      @click="repair.progress || repair.repairAndDownload()"
    >
      <Download />{{ t(isDamaged ? 'downloadRepaired' : 'downloadCopy') }}
    </button>
    <WorkProgress v-if="repair.progress" :progress="repair.progress" @cancel="repair.cancel" />
    <p v-if="repair.failure" class="failure callout tone-bad" role="alert">
      <strong>{{ t('refused') }}</strong><br />{{ repair.failure() }}
    </p>
    <div aria-live="polite">
      <p v-if="repair.written?.imported" class="imported quiet">{{ t('imported') }}</p>
      <template v-if="repair.written">
        <h3 class="row"><CircleCheck />{{ t('placeTitle') }}</h3>
        <RepairLosses
          v-if="isDamaged"
          class="losses"
          :findings="repair.written.findings"
          :restored="repair.written.restored"
        />
        <PlacementSteps
          :path="repair.written.path"
          :keeps-id="repair.choices.keepId"
          :sets-aside="isInTheWay"
          :is-subagent="summary.header.origin === 'subagent'"
        />
      </template>
    </div>
  </section>
</template>

<style scoped>
.panel {
  padding: 18px 20px 20px;
  border: 1px solid var(--line);
  border-radius: 16px;
  background: var(--surface-quiet);
  font-size: 13.5px;
  overflow-wrap: anywhere;
}
h2 {
  margin-bottom: 4px;
}
.download {
  width: 100%;
}
.download[aria-disabled='true'] {
  opacity: 0.5;
  cursor: progress;
}
.work,
.imported,
.failure {
  margin-top: 12px;
}
.staged,
.losses {
  margin-bottom: 14px;
}
.staged a {
  text-decoration: underline;
}
h3 {
  margin: 18px 0 10px;
  padding-top: 16px;
  border-top: 1px solid var(--line);
  color: var(--good);
  font-size: 14px;
}
</style>
