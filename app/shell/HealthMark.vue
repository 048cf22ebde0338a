<script setup lang="ts">
// The open log's health, which is also the way to its report.
import { CircleCheck, CircleDashed, TriangleAlert } from '@lucide/vue'
import { computed } from 'vue'
import { t } from '../locales/shell.ts'
import { t as tabs } from '../locales/tabs.ts'
import { useOpenLog } from '../services/open-log.ts'
import { problemCount } from '../services/problems.ts'
import { hrefOf, route } from '../services/route.ts'

const LOOKS = {
  healthy: { tone: 'tone-good', icon: CircleCheck },
  damaged: { tone: 'tone-bad', icon: TriangleAlert },
  unsupported: { tone: 'tone-warn', icon: TriangleAlert },
  unchecked: { tone: 'tone-quiet', icon: CircleDashed },
}

const log = useOpenLog()
const health = computed(() => log.summary?.health ?? 'unchecked')
const problems = computed(() => log.summary && problemCount(log.summary))
const isOpen = computed(() => route.value.screen === 'report')
/** The report says it itself. */
const saysHealthy = computed(() => health.value === 'healthy' && !isOpen.value)
</script>

<template>
  <a
    class="tab"
    :class="LOOKS[health].tone"
    :href="hrefOf({ log: route.log, screen: 'report' })"
    :title="tabs('report')"
    :aria-current="isOpen ? 'page' : undefined"
  >
    <component :is="LOOKS[health].icon" />
    <span :class="saysHealthy ? 'for-screen-readers' : 'words'">{{ tabs('report') }}</span>
    <span class="words" role="status">{{ saysHealthy ? t('healthy') : '' }}</span>
    <span v-if="problems" class="badge">{{ problems }}</span>
  </a>
</template>

<style scoped>
a {
  flex: 0 1 auto;
  min-width: 0;
}
.words {
  overflow: hidden;
  text-overflow: ellipsis;
}
.lucide {
  color: var(--tone);
}
.words:empty {
  position: absolute;
}
/* Here a screen's controls share the row with the tabs, and the search box needs the room. */
@media (940px <= width < 1100px) {
  header:has(#screen-tools > *) .words {
    position: absolute;
    width: 1px;
    clip-path: inset(50%);
  }
}
@media (width < 560px) {
  .words {
    position: absolute;
    width: 1px;
    clip-path: inset(50%);
  }
}
</style>
