<script setup lang="ts">
import { ArrowLeftRight, FileDiff, Pencil, Redo2, RotateCw, Undo2, Wrench } from '@lucide/vue'
import { computed } from 'vue'
import type { HistoryItem } from '../../../plugin-host/protocol/rollback.ts'
import { formatTime } from '../../locales/formats.ts'
import { t } from '../../locales/history.ts'
import { t as ofRollback } from '../../locales/rollback.ts'
import FactLine from '../../ui/FactLine.vue'

const props = defineProps<{ item: HistoryItem }>()
defineEmits<{ undo: [] }>()

const ICONS = {
  undo: Undo2,
  resend: RotateCw,
  switch: ArrowLeftRight,
  'revert-changes': FileDiff,
  revert: Redo2,
  edit: Pencil,
  repair: Wrench,
}

const facts = computed(() => {
  const { time, title, workspace, pruned, changesGit } = props.item
  return [
    formatTime(time),
    title,
    workspace.split(/[/\\]/).at(-1),
    changesGit && t('changesGit'),
    pruned && t('pruned'),
  ]
})
const canUndo = computed(() => ['done', 'interrupted'].includes(props.item.state))
</script>

<template>
  <li class="entry">
    <span class="icon"><component :is="ICONS[item.kind]" /></span>
    <div class="grow">
      <h3>{{ t(`${item.variant ?? item.kind}Entry`) }}</h3>
      <p v-if="item.subject" class="one-line">{{ item.subject }}</p>
      <FactLine :facts="facts" />
      <details v-if="item.files.total" class="small-print">
        <summary>{{ ofRollback('files', { count: item.files.total }) }}</summary>
        <p v-for="{ path, kind } in item.files.items" :key="path">
          <code>{{ path }}</code> {{ t(`${kind}Done`) }}
        </p>
        <p v-if="item.files.total > item.files.items.length">
          {{ ofRollback('andMore', { count: item.files.total - item.files.items.length }) }}
        </p>
      </details>
    </div>
    <div class="row">
      <span v-if="item.state !== 'done'" class="badge" :class="item.state === 'undone' ? 'tone-quiet' : 'tone-warn'">
        {{ t(item.state) }}
      </span>
      <button v-if="canUndo" class="button small" @click="$emit('undo')">{{ t('undo') }}</button>
    </div>
  </li>
</template>

<style scoped>
.entry {
  display: flex;
  gap: 12px;
  align-items: start;
  padding: 12px 14px;
}
.icon {
  display: grid;
  padding: 7px;
  border-radius: 50%;
  background: var(--fill);
  color: var(--text-quiet);
}
h3 {
  font-weight: 500;
}
.one-line {
  font-size: 13px;
}
code {
  margin: 0 4px 0 14px;
  color: var(--text);
}
.row {
  min-height: 30px;
}
</style>
