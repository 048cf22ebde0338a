<script setup lang="ts">
import { Download } from '@lucide/vue'
import { computed } from 'vue'
import type { LogSummary } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/repair.ts'
import { bridge } from '../../services/host.ts'
import { worstImpact } from '../../services/problems.ts'
import WorkProgress from '../../ui/WorkProgress.vue'
import ContinueInDsh from './ContinueInDsh.vue'
import PlacementSteps from './PlacementSteps.vue'
import { useRepair } from './repair.ts'
import RepairChoices from './RepairChoices.vue'

const props = defineProps<{ summary: LogSummary }>()

const repair = useRepair()
const isDamaged = computed(() => props.summary.health === 'damaged')
</script>

<template>
  <section class="panel">
    <ContinueInDsh v-if="bridge" :summary="summary" />
    <h2 class="section-title">{{ t(isDamaged ? 'repairTitle' : 'copyTitle') }}</h2>
    <p class="quiet">
      {{ t(repair.choices.keepId ? 'promiseSameId' : 'promise', { version: summary.header.version }) }}
    </p>
    <RepairChoices :summary="summary" />
    <button
      class="button download"
      :class="{ primary: !bridge }"
      :aria-disabled="Boolean(repair.progress)"
      @click="repair.progress || repair.repairAndDownload()"
    >
      <Download />{{ t(isDamaged ? 'downloadRepaired' : 'downloadCopy') }}
    </button>
    <WorkProgress v-if="repair.progress" :progress="repair.progress" @cancel="repair.cancel" />
    <p v-if="repair.failure" class="failure" role="alert">
      <strong>{{ t('refused') }}</strong><br />{{ repair.failure() }}
    </p>
    <div aria-live="polite">
      <p v-if="repair.written?.imported" class="imported quiet">{{ t('imported') }}</p>
      <PlacementSteps
        v-if="repair.written"
        :path="repair.written.path"
        :replaces="repair.choices.keepId"
        :original-blocks="worstImpact(summary) === 'startup'"
      />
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
  height: 40px;
  border-radius: 20px;
  font-size: 14px;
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
.failure {
  padding: 10px 12px;
  border-radius: 8px;
  background: var(--bad-fill);
  color: var(--bad);
}
</style>
