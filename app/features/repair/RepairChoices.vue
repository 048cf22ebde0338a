<script setup lang="ts">
import { storeToRefs } from 'pinia'
import { shallowRef } from 'vue'
import { UNKNOWN_ID_PREFIX } from '../../../workers/engine/api/codes.ts'
import { SHARED_CWD } from '../../../workers/engine/api/share.ts'
import type { LogSummary } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/repair.ts'
import { useRepair } from './repair.ts'

const props = defineProps<{ summary: LogSummary }>()

const { choices } = storeToRefs(useRepair())
const isShared = props.summary.header.cwd === SHARED_CWD
const lacksCwd = isShared || !props.summary.header.cwd
const listsAttachments = shallowRef(false)
</script>

<template>
  <details class="choices" :open="lacksCwd">
    <summary>{{ t('options') }}</summary>
    <label>
      {{ t('cwd') }}
      <input v-model="choices.cwd" class="field" spellcheck="false" :placeholder="lacksCwd ? '' : summary.header.cwd" />
      <span class="small-print">{{ t(isShared ? 'cwdShared' : lacksCwd ? 'cwdMissing' : 'cwdHint') }}</span>
    </label>
    <label>
      {{ t('preset') }}
      <input v-model="choices.agentPreset" class="field" spellcheck="false" :placeholder="summary.header.agentPreset" />
      <span class="small-print">{{ t('presetHint') }}</span>
    </label>
    <label>
      <span class="row"><input v-model="choices.keepId" type="checkbox" />{{ t('keepId') }}</span>
      <span class="small-print">{{ t('keepIdHint') }}</span>
    </label>
    <label v-if="choices.keepId && summary.header.id.startsWith(UNKNOWN_ID_PREFIX)">
      {{ t('id') }}
      <input v-model="choices.id" class="field" spellcheck="false" placeholder="session-…" />
      <span class="small-print">{{ t('idHint') }}</span>
    </label>
    <label v-if="summary.header.version >= 4">
      <span class="row"><input v-model="choices.dropToolChanges" type="checkbox" />{{ t('dropToolChanges') }}</span>
      <span class="small-print">{{ t('dropToolChangesHint') }}</span>
    </label>
    <details v-if="summary.attachments.length" @toggle="listsAttachments = true">
      <summary>{{ t('dropAttachments') }}</summary>
      <p class="small-print">{{ t('dropAttachmentsHint') }}</p>
      <div v-if="listsAttachments" class="attachments">
        <label v-for="id in summary.attachments" :key="id" class="row">
          <input v-model="choices.dropAttachments" type="checkbox" :value="id" />
          <code class="one-line">{{ id }}</code>
        </label>
      </div>
    </details>
  </details>
</template>

<style scoped>
details {
  margin: 12px 0;
}
summary {
  font-weight: 500;
}
.choices > label {
  display: grid;
  gap: 3px;
  margin-top: 12px;
}
.attachments {
  max-height: 180px;
  overflow-y: auto;
}
.attachments label {
  height: 26px;
}
</style>
