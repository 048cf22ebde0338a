<script setup lang="ts">
import type { ShareReview } from '../../../workers/engine/api/share.ts'
import { t } from '../../locales/share.ts'
import ChoiceSegments from '../../ui/ChoiceSegments.vue'
import { useShare } from './share.ts'

defineProps<{ review: ShareReview }>()

const FORMATS = ['html', 'md', 'zip'] as const
const PARTS = ['reasoning', 'toolOutput', 'images', 'systemPrompt'] as const

const share = useShare()
</script>

<template>
  <div>
    <ChoiceSegments
      :model-value="share.options.format"
      :label="t('format')"
      :choices="FORMATS"
      :name-of="t"
      @update:model-value="share.choose({ format: $event })"
    />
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
    <p v-if="review.images && share.options.format !== 'md'" class="callout tone-warn">{{ t('imagesWarning') }}</p>
    <p v-if="review.withheldAttachments" class="small-print">
      {{ t('withheld', { count: review.withheldAttachments }) }}
    </p>
  </section>
</template>

<style scoped>
.segments {
  display: flex;
}
.segments :deep(button) {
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
</style>
