<script setup lang="ts">
import { CircleCheck, TriangleAlert } from '@lucide/vue'
import { t } from '../../locales/cards.ts'
import { impactText } from '../../locales/refusals.ts'
import { t as common } from '../../locales/shell.ts'
import { useOpenLog } from '../../services/open-log.ts'
import { problemCount, worstImpact } from '../../services/problems.ts'
import { hrefOf, navigate, route } from '../../services/route.ts'
import WorkProgress from '../../ui/WorkProgress.vue'

const TONES = { healthy: 'tone-good', damaged: 'tone-bad', unsupported: 'tone-warn' }

const log = useOpenLog()
</script>

<template>
  <div class="banner row" :class="log.summary ? TONES[log.summary.health] : 'tone-quiet'">
    <component :is="log.summary.health === 'healthy' ? CircleCheck : TriangleAlert" v-if="log.summary" />
    <p role="status" :class="log.summary ? 'grow' : 'for-screen-readers'">
      <template v-if="log.summary?.health === 'damaged'">
        <strong>{{ common('problems', { count: problemCount(log.summary) }) }}</strong>
        <span>{{ impactText(worstImpact(log.summary)) }}</span>
        <span class="aside quiet">{{ t('asRepaired') }}</span>
      </template>
      <template v-else-if="log.summary">
        <strong>{{ common(log.summary.health) }}</strong>
        <span v-if="log.summary.health === 'unsupported'">{{ t('unsupported') }}</span>
      </template>
    </p>
    <WorkProgress v-if="!log.summary" class="grow" :progress="log.progress" @cancel="navigate({})" />
    <a
      v-else-if="log.summary.health === 'damaged'"
      class="button primary small"
      :href="hrefOf({ log: route.log, screen: 'report' })"
    >
      {{ t('seeReport') }}
    </a>
  </div>
</template>

<style scoped>
.banner {
  min-height: 42px;
  padding: 6px 16px;
  border-bottom: 1px solid var(--line);
  background: var(--tone-fill);
  font-size: 13px;
}
p {
  display: flex;
  flex-wrap: wrap;
  gap: 0 12px;
}
.lucide,
strong {
  color: var(--tone);
  font-weight: 600;
}
@media (width < 1000px) {
  .aside {
    display: none;
  }
}
</style>
