<script setup lang="ts">
import { computed, shallowRef } from 'vue'
import type { Release } from '../../../workers/engine/api/codes.ts'
import { wordedFinding } from '../../locales/findings.ts'
import { impactText } from '../../locales/refusals.ts'
import { t } from '../../locales/repair.ts'
import { type FindingGroup, SEVERITY_TONES } from './finding-groups.ts'
import FindingPlace from './FindingPlace.vue'

const props = defineProps<{ group: FindingGroup; release: Release }>()

const first = computed(() => props.group.findings[0])
const text = computed(() => first.value && wordedFinding(first.value))
const others = computed(() => props.group.findings.slice(1))
const showsOthers = shallowRef(false)
</script>

<template>
  <section v-if="first && text" :id="`finding-${group.code}`" class="box" tabindex="-1">
    <div class="head">
      <span class="pin" :class="SEVERITY_TONES[group.severity]">{{ group.number }}</span>
      <h3>{{ text.title }}</h3>
      <span class="badge tone-quiet">{{ impactText({ impact: first.impact, release }) }}</span>
    </div>
    <div class="rest">
      <FindingPlace :finding="first" />
      <dl>
        <dt>{{ t('cause') }}</dt>
        <dd>{{ text.cause }}</dd>
        <template v-if="first.dshError">
          <dt>{{ t('dshError') }}</dt>
          <dd>
            <code lang="en">{{ first.dshError }}</code>
          </dd>
        </template>
        <dt>{{ t('repair') }}</dt>
        <dd>{{ text.repair }}</dd>
        <dt>{{ t('lost') }}</dt>
        <dd :class="{ lost: text.lost }">{{ text.lost ?? t('nothingLost') }}</dd>
      </dl>
      <details v-if="others.length" @toggle="showsOthers = true">
        <summary class="quiet">{{ t('more', { count: others.length + group.unlisted }) }}</summary>
        <ul v-if="showsOthers">
          <li v-for="(finding, at) in others" :key="at">
            {{ wordedFinding(finding).title }}
            <FindingPlace :finding="finding" />
          </li>
          <li v-if="group.unlisted" class="quiet">{{ t('unlisted', { count: group.unlisted }) }}</li>
        </ul>
      </details>
    </div>
  </section>
</template>

<style scoped>
section {
  padding: 14px 16px;
  overflow-wrap: anywhere;
  scroll-margin: 16px;
}
section:focus {
  outline: 2px solid var(--accent);
}
.head {
  display: flex;
  flex-wrap: wrap;
  gap: 4px 10px;
  align-items: start;
}
h3 {
  flex: 1 1 240px;
  font-size: 15px;
}
.rest {
  padding-left: 34px;
  font-size: 13.5px;
}
dl {
  display: grid;
  grid-template-columns: 84px 1fr;
  gap: 6px 10px;
  margin-top: 10px;
}
dt {
  color: var(--text-quiet);
}
code {
  padding: 2px 5px;
  border-radius: 5px;
  background: var(--fill);
  box-decoration-break: clone;
  font-size: 12px;
}
.lost {
  color: var(--bad);
}
details,
li {
  margin-top: 10px;
}
ul {
  padding-left: 16px;
}
@media (width < 560px) {
  .rest {
    padding: 4px 0 0;
  }
  dl {
    grid-template-columns: 76px 1fr;
  }
}
</style>
