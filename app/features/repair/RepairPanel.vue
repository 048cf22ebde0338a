<script setup lang="ts">
import { CircleCheck, Download } from '@lucide/vue'
import { computed } from 'vue'
import type { LogSummary } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/repair.ts'
import { bridge } from '../../services/host.ts'
import { worstImpact } from '../../services/problems.ts'
import { hrefOf, route } from '../../services/route.ts'
import { useStaging } from '../../services/staging.ts'
import PlacementSteps from '../../ui/PlacementSteps.vue'
import WorkProgress from '../../ui/WorkProgress.vue'
import ContinueInDsh from './ContinueInDsh.vue'
import { useRepair } from './repair.ts'
import RepairChoices from './RepairChoices.vue'

const props = defineProps<{ summary: LogSummary }>()

const [repair, staging] = [useRepair(), useStaging()]
const isDamaged = computed(() => props.summary.health === 'damaged')
</script>

<template>
  <section class="panel">
    <p v-if="staging.count" class="staged callout tone-warn">
      {{ t('staged', { count: staging.count }) }} <a :href="hrefOf({ log: route.log })">{{ t('toStaged') }}</a>
    </p>
    <ContinueInDsh v-if="bridge" :summary="summary" />
    <h2 class="section-title">{{ t(isDamaged ? 'repairTitle' : 'copyTitle') }}</h2>
    <p class="quiet">
      {{ t(repair.choices.keepId ? 'promiseSameId' : 'promise', { version: summary.header.version }) }}
    </p>
    <RepairChoices :summary="summary" />
    <button
      class="button large download"
      :class="{ primary: !bridge }"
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
        <PlacementSteps
          :path="repair.written.path"
          :replaces="repair.choices.keepId"
          :original-blocks="worstImpact(summary) === 'startup'"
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
.staged {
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
