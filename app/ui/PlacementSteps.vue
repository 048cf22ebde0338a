<script setup lang="ts">
import { computed } from 'vue'
import type { WrittenLog } from '../../workers/engine/api/types.ts'
import { inDshHome } from '../locales/dsh-home.ts'
import { t } from '../locales/repair.ts'
import CopyButton from './CopyButton.vue'

const props = defineProps<{ path: WrittenLog['path']; keepsId?: boolean; setsAside?: boolean; isSubagent?: boolean }>()

const folder = computed(() => inDshHome('sessions', ...props.path.slice(0, 2)))
const where = computed(() => {
  if (props.isSubagent) return props.keepsId ? 'inParent' : 'unknownToParent'
  return props.keepsId ? 'inOldPlace' : 'inUngrouped'
})
</script>

<template>
  <div>
    <p class="callout tone-warn">{{ t('placeWarning') }}</p>
    <ol>
      <li>{{ t('stop') }}</li>
      <li v-if="setsAside">{{ t('backUp') }}</li>
      <li>
        {{ t('folder') }}
        <div class="value row">
          <code class="grow">{{ folder }}</code><CopyButton :text="folder" />
        </div>
        <p class="small-print">{{ t('home', { home: inDshHome() }) }}</p>
      </li>
      <li>
        {{ t('move') }}
        <div class="value row">
          <code class="grow">{{ path[2] }}</code><CopyButton :text="path[2]" />
        </div>
        <p class="small-print">{{ t('renamed') }}</p>
      </li>
      <li>{{ t('start') }} {{ t(where) }}</li>
    </ol>
  </div>
</template>

<style scoped>
ol {
  padding-left: 20px;
}
li {
  margin-top: 10px;
}
.value {
  margin: 4px 0;
  padding: 2px 2px 2px 10px;
  border: 1px solid var(--line);
  border-radius: 8px;
  background: var(--surface);
}
code {
  padding: 4px 0;
  word-break: break-all;
}
</style>
