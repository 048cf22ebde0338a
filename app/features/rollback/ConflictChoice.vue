<script setup lang="ts">
import { computed } from 'vue'
import type { Choice, Conflict } from '../../../plugin-host/checkpoints/types.ts'
import { t } from '../../locales/rollback.ts'

const props = defineProps<{ path: string; conflict: Conflict; choice: Choice; isDeletion: boolean }>()
defineEmits<{ choose: [choice: Choice] }>()

const SHOWN_REGIONS = 5
const SIDES = ['current', 'base', 'checkpoint'] as const

const offered = computed((): Exclude<Choice, 'all'>[] =>
  props.conflict.merge ? ['keep', 'merge', 'restore'] : ['keep', 'restore'],
)
</script>

<template>
  <div class="conflict">
    <div v-for="region in conflict.regions.slice(0, SHOWN_REGIONS)" :key="region.line" class="sides">
      <figure v-for="side in SIDES" :key="side">
        <figcaption class="small-print">{{ t(`${side}Side`, { line: region.line }) }}</figcaption>
        <pre class="code-block" tabindex="0">{{ region[side].replace(/\r?\n$/, '') || ' ' }}</pre>
      </figure>
    </div>
    <p v-if="conflict.regions.length > SHOWN_REGIONS" class="small-print">
      {{ t('andMore', { count: conflict.regions.length - SHOWN_REGIONS }) }}
    </p>
    <div role="radiogroup" :aria-label="t('conflictIn', { path })">
      <label v-for="option in offered" :key="option" class="row">
        <input type="radio" :name="path" :checked="choice === option" @change="$emit('choose', option)" />
        {{ t(option === 'restore' && isDeletion ? 'deleteChoice' : `${option}Choice`) }}
      </label>
    </div>
    <p v-if="choice === 'keep'" class="small-print">{{ t('wouldDo') }}</p>
  </div>
</template>

<style scoped>
.conflict {
  display: grid;
  gap: 10px;
  padding: 10px 14px;
  border-top: 1px solid var(--line);
}
.sides {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(160px, 1fr));
  gap: 8px;
}
pre {
  max-height: 160px;
  margin-top: 2px;
  padding: 6px 10px;
  overflow: auto;
  font-size: 12px;
}
label {
  min-height: 26px;
  font-size: 13px;
}
</style>
