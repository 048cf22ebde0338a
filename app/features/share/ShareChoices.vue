<script setup lang="ts">
import type { ShareReview } from '../../../workers/engine/api/share.ts'
import { t } from '../../locales/share.ts'
import { useShare } from './share.ts'

defineProps<{ review: ShareReview }>()

const FORMATS = ['html', 'md', 'zip'] as const
const PARTS = ['reasoning', 'toolOutput', 'images', 'systemPrompt'] as const

const share = useShare()
</script>

<template>
  <div>
    <div class="segments" role="group" :aria-label="t('format')">
      <button
        v-for="format in FORMATS"
        :key="format"
        :aria-pressed="format === share.options.format"
        @click="share.choose({ format })"
      >
        {{ t(format) }}
      </button>
    </div>
    <p class="small-print">
      {{ t(`${share.options.format}Hint`) }}
      {{ review.subagents ? t('subagents', { count: review.subagents }) : '' }}
    </p>
  </div>
  <section>
    <h3>{{ t('include') }}</h3>
    <div class="parts">
      <label v-for="part in PARTS" :key="part" class="row">
        <input
          type="checkbox"
          :checked="share.options[part]"
          @change="share.choose({ [part]: !share.options[part] })"
        />{{ t(part) }}
      </label>
    </div>
    <p v-if="review.images && share.options.format !== 'md'" class="warning">{{ t('imagesWarning') }}</p>
    <p v-if="review.withheldAttachments" class="small-print">
      {{ t('withheld', { count: review.withheldAttachments }) }}
    </p>
  </section>
</template>

<style scoped>
.segments {
  display: flex;
}
.segments button {
  flex: 1;
}
.parts {
  display: grid;
  grid-template-columns: 1fr 1fr;
  margin-top: 4px;
}
label {
  min-height: 28px;
}
p {
  margin-top: 6px;
}
.warning {
  padding: 6px 10px;
  border-radius: 8px;
  background: var(--warn-fill);
  color: var(--warn);
  font-size: 12.5px;
}
</style>
