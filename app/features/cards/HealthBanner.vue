<script setup lang="ts">
// Speaks only while the log is being checked, or if something is wrong. The toolbar marks a healthy one.
import { TriangleAlert } from '@lucide/vue'
import { t } from '../../locales/cards.ts'
import { impactText } from '../../locales/refusals.ts'
import { t as common } from '../../locales/shell.ts'
import { useOpenLog } from '../../services/open-log.ts'
import { isRepairable, problemCount } from '../../services/problems.ts'
import { hrefOf, navigate, route } from '../../services/route.ts'
import WorkProgress from '../../ui/WorkProgress.vue'

const log = useOpenLog()
</script>

<template>
  <WorkProgress
    v-if="!log.summary"
    class="banner checking tone-quiet"
    :progress="log.progress"
    @cancel="navigate({})"
  />
  <div v-else-if="log.summary.health === 'damaged'" class="banner row tone-bad">
    <TriangleAlert />
    <p role="status" class="grow">
      <strong>{{ common('problems', { count: problemCount(log.summary) }) }}</strong>
      <span>{{ impactText(log.summary) }}</span>
      <span v-if="isRepairable(log.summary)" class="aside quiet">{{ t('asRepaired') }}</span>
    </p>
    <a class="button primary small" :href="hrefOf({ log: route.log, screen: 'report' })">
      {{ t(isRepairable(log.summary) ? 'seeReport' : 'seeWhy') }}
    </a>
  </div>
  <div v-else-if="log.summary.health === 'unsupported'" class="banner row tone-warn">
    <TriangleAlert />
    <p role="status" class="grow">
      <strong>{{ common('unsupported') }}</strong>
      <span>{{ t('unsupported') }}</span>
    </p>
  </div>
</template>

<style scoped>
.banner {
  padding: 4px 10px;
  border-bottom: 1px solid var(--line);
  background: var(--tone-fill);
  font-size: 12px;
}
/* It lies over the cards, so that they stay in place when it goes. A quick check shows nothing. */
.checking {
  position: absolute;
  z-index: 1;
  animation: stay-hidden 200ms;
  inset: 0 0 auto;
}
p {
  display: flex;
  flex-wrap: wrap;
  gap: 0 12px;
}
.lucide,
strong {
  color: var(--tone);
}
@media (width < 1000px) {
  .aside {
    display: none;
  }
}
</style>
