<script setup lang="ts">
import { computed } from 'vue'
import type { Plan, PlannedFile } from '../../../plugin-host/checkpoints/types.ts'
import { t } from '../../locales/rollback.ts'
import ConflictChoice from './ConflictChoice.vue'
import FileList from './FileList.vue'
import type { PreviewState } from './preview.ts'

const props = defineProps<{ state: PreviewState; plan: Plan }>()

const isOff = computed(() => props.state.scope === 'chat')
const isTicked = (file: PlannedFile) => !isOff.value && props.state.choiceOf(file) !== 'keep'
const tick = (file: PlannedFile, on: boolean) =>
  props.state.choose(file, !on ? 'keep' : file.conflict?.merge ? 'merge' : 'restore')
const isChecked = ({ target }: Event) => (target as HTMLInputElement).checked

/** A conflict or a doubt is never ticked in bulk. */
const tickAll = (on: boolean) => props.plan.files.forEach((file) => tick(file, on && file.selected))
const differenceOf = (file: PlannedFile) => (props.state.choiceOf(file) === 'merge' && file.conflict?.merge) || file

function noteOf({ doubt, conflict, merged, byEditTool, ignored }: PlannedFile) {
  if (doubt?.reason === 'overlap') {
    return t('overlap', { names: doubt.sessionIds.map((id) => props.state.preview?.titles[id] ?? id).join(', ') })
  }
  if (doubt) return t(doubt.reason === 'moved-in' ? 'movedIn' : 'unsure')
  if (conflict) return t('conflictNote')
  if (merged) return t('mergedNote')
  if (props.plan.action !== 'undo') return ''
  return t(byEditTool ? (ignored ? 'ignoredEdit' : 'byEditTool') : 'duringTurn')
}
</script>

<template>
  <section>
    <div class="head row">
      <h2 class="grow">{{ t('files', { count: plan.files.length }) }}</h2>
      <button v-if="plan.files.length > 1 && !isOff" class="link" @click="tickAll(!state.ticked.length)">
        {{ t(state.ticked.length ? 'untickAll' : 'tickAll') }}
      </button>
    </div>
    <p v-if="!plan.files.length" class="quiet">{{ t('noChanges') }}</p>
    <p v-else-if="isOff" class="quiet">{{ t('chatOnlyNote') }}</p>
    <FileList v-else :id="plan.id" :files="plan.files" :difference-of="differenceOf" :note-of="noteOf">
      <template #tick="{ file }">
        <input
          type="checkbox"
          :aria-label="file.path"
          :checked="isTicked(file)"
          @change="tick(file, isChecked($event))"
        />
      </template>
      <template #badge="{ file }">
        <span v-if="file.conflict" class="badge tone-warn">{{ t('conflict') }}</span>
        <span v-else-if="file.merged" class="badge tone-good">{{ t('merged') }}</span>
      </template>
      <template #choice="{ file }">
        <ConflictChoice
          v-if="file.conflict"
          :path="file.path"
          :conflict="file.conflict"
          :choice="state.choiceOf(file)"
          @choose="state.choose(file, $event)"
        />
      </template>
    </FileList>
  </section>
</template>

<style scoped>
.head {
  margin-bottom: 8px;
}
.link {
  font-size: 13px;
}
input {
  margin: 11px 0 0 14px;
}
</style>
