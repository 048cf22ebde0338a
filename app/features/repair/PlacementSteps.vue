<script setup lang="ts">
import { CircleCheck } from '@lucide/vue'
import { computed } from 'vue'
import type { WrittenLog } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/repair.ts'
import CopyButton from '../../ui/CopyButton.vue'

const props = defineProps<{ path: WrittenLog['path']; replaces: boolean; originalBlocks: boolean }>()

const [HOME, SEPARATOR] = navigator.userAgent.includes('Windows') ? ['%USERPROFILE%\\.dsh', '\\'] : ['~/.dsh', '/']
const folder = computed(() => [HOME, 'sessions', ...props.path.slice(0, 2)].join(SEPARATOR))
</script>

<template>
  <div class="steps">
    <h3 class="row"><CircleCheck />{{ t('placeTitle') }}</h3>
    <p class="warning">{{ t('placeWarning') }}</p>
    <ol>
      <li>{{ t('stop') }}</li>
      <li v-if="replaces || originalBlocks">{{ t(replaces ? 'backUp' : 'blocker') }}</li>
      <li>
        {{ t('folder') }}
        <div class="value row">
          <code class="grow">{{ folder }}</code><CopyButton :text="folder" />
        </div>
        <p class="small-print">{{ t('home', { home: HOME }) }}</p>
      </li>
      <li>
        {{ t('move') }}
        <div class="value row">
          <code class="grow">{{ path[2] }}</code><CopyButton :text="path[2]" />
        </div>
        <p class="small-print">{{ t('renamed') }}</p>
      </li>
      <li>{{ t('start') }}</li>
    </ol>
  </div>
</template>

<style scoped>
.steps {
  margin-top: 18px;
  padding-top: 16px;
  border-top: 1px solid var(--line);
}
h3 {
  color: var(--good);
  font-size: 14px;
}
.warning {
  margin-top: 10px;
  padding: 8px 12px;
  border-radius: 8px;
  background: var(--warn-fill);
  color: var(--warn);
}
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
