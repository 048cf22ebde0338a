<script setup lang="ts">
import { CornerDownRight, Pencil, Trash2 } from '@lucide/vue'
import { computed, shallowRef, useId } from 'vue'
import { formatBytes, formatTime } from '../../locales/formats.ts'
import { t } from '../../locales/library.ts'
import { t as common } from '../../locales/shell.ts'
import { titleOf, useLibrary } from '../../services/library.ts'
import type { LogEntry } from '../../services/log-storage.ts'
import { hrefOf } from '../../services/route.ts'
import FactLine from '../../ui/FactLine.vue'
import HealthBadge from '../../ui/HealthBadge.vue'
import ModalDialog from '../../ui/ModalDialog.vue'

const props = defineProps<{ entry: LogEntry }>()

const library = useLibrary()
const formId = useId()
const asking = shallowRef<'rename' | 'delete'>()
const newName = shallowRef('')
const name = computed(() => titleOf(props.entry))
const details = computed(() => {
  const { path, parentId, facts, bytes, addedAt } = props.entry
  const known = facts ? [t('format', { version: facts.formatVersion }), t('turns', { count: facts.turns })] : []
  return [parentId ? t('subagent') : path, formatBytes(bytes), ...known, formatTime(addedAt)]
})

function askName() {
  newName.value = name.value
  asking.value = 'rename'
}

async function rename() {
  await library.change(props.entry.id, { name: newName.value.trim() })
  asking.value = undefined
}
</script>

<template>
  <li class="row">
    <CornerDownRight v-if="entry.parentId" class="quiet" />
    <div class="about grow">
      <a class="one-line" :href="hrefOf({ log: entry.id })">{{ name }}</a>
      <FactLine :facts="details" />
    </div>
    <span v-if="library.isUnsaved(entry.id)" class="badge tone-warn">{{ common('unsaved') }}</span>
    <HealthBadge :health="entry.facts?.health ?? 'unchecked'" />
    <div class="actions">
      <button class="icon-button" :title="t('renameLog', { name })" @click="askName"><Pencil /></button>
      <button class="icon-button" :title="t('deleteLog', { name })" @click="asking = 'delete'"><Trash2 /></button>
    </div>

    <ModalDialog v-if="asking === 'rename'" :title="t('rename')" @close="asking = undefined">
      <form :id="formId" @submit.prevent="rename">
        <input
          v-model="newName"
          class="field"
          :aria-label="t('name')"
          maxlength="200"
          @focus="($event.target as HTMLInputElement).select()"
        />
      </form>
      <template #actions>
        <button class="button" @click="asking = undefined">{{ common('cancel') }}</button>
        <button class="button primary" :form="formId">{{ t('save') }}</button>
      </template>
    </ModalDialog>
    <ModalDialog v-if="asking === 'delete'" :title="t('deleteTitle')" @close="asking = undefined">
      <p class="quiet">{{ t('deleteDetail', { name }) }}</p>
      <template #actions>
        <button class="button" @click="asking = undefined">{{ common('cancel') }}</button>
        <button class="button danger" @click="library.remove(entry.id)">{{ t('delete') }}</button>
      </template>
    </ModalDialog>
  </li>
</template>

<style scoped>
li {
  position: relative;
  padding: 12px 10px 12px 16px;
}
li:hover {
  background: var(--surface-quiet);
}
.about {
  overflow-wrap: anywhere;
}
a {
  display: block;
  font-weight: 500;
}
/* The whole row opens the log. */
a::after {
  position: absolute;
  content: '';
  inset: 0;
}
.actions {
  position: relative;
  display: flex;
  margin-left: auto;
}
@media (width < 560px) {
  li {
    flex-wrap: wrap;
    row-gap: 2px;
    padding-bottom: 6px;
  }
  .about {
    flex-basis: 88%;
  }
}
</style>
