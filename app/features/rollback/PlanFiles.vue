<script setup lang="ts">
import { computed } from 'vue'
import type { Plan, PlannedFile } from '../../../plugin-host/checkpoints/types.ts'
import { t } from '../../locales/rollback.ts'
import { doubtText, noteOn } from './notes.ts'
import ConflictChoice from './ConflictChoice.vue'
import FileList from './FileList.vue'
import { countOf, type PreviewState } from './preview.ts'

const props = defineProps<{ state: PreviewState; plan: Plan }>()

const isOff = computed(() => props.state.scope === 'chat')
const isTicked = (file: PlannedFile) => !isOff.value && props.state.choiceOf(file) !== 'keep'
const tick = (file: PlannedFile, on: boolean) =>
  props.state.choose(file, !on ? 'keep' : file.conflict?.merge ? 'merge' : 'restore')
const isChecked = ({ target }: Event) => (target as HTMLInputElement).checked

/** A conflict or a doubt is never ticked in bulk. */
const tickAll = (on: boolean) => props.plan.files.forEach((file) => tick(file, on && file.selected))
function differenceOf(file: PlannedFile) {
  const choice = props.state.choiceOf(file)
  return (choice === 'merge' && file.conflict?.merge) || (choice === 'all' && file.withDoubts) || file
}
const titleOf = ({ git }: PlannedFile) => git && t(`${git.action}Git`, { from: git.from, to: git.to })
const count = computed(() => countOf(props.plan.files))
const noteOf = (file: PlannedFile) => noteOn(file, props.plan.action, props.state.preview?.titles ?? {})
</script>

<template>
  <section>
    <div class="head row">
      <h2 class="grow">{{ t('files', { count }) }}</h2>
      <button v-if="plan.files.length > 1 && !isOff" class="link" @click="tickAll(!state.ticked.length)">
        {{ t(state.ticked.length ? 'untickAll' : 'tickAll') }}
      </button>
    </div>
    <p v-if="!plan.files.length" class="quiet">{{ t('noChanges') }}</p>
    <p v-else-if="isOff" class="quiet">{{ t('chatOnlyNote') }}</p>
    <FileList
      v-else
      :id="plan.id"
      :files="plan.files"
      :difference-of="differenceOf"
      :note-of="noteOf"
      :title-of="titleOf"
    >
      <template #tick="{ file }">
        <input
          type="checkbox"
          :aria-label="titleOf(file) ?? file.path"
          :checked="isTicked(file)"
          @change="tick(file, isChecked($event))"
        />
      </template>
      <template #badge="{ file }">
        <span v-if="file.conflict" class="badge tone-warn">{{ t('conflict') }}</span>
        <span v-else-if="!isTicked(file)" class="badge tone-quiet">{{
          t(file.from || file.git?.action === 'commits' ? 'stays' : 'staysAbsent')
        }}</span>
        <span v-else-if="file.git" class="badge tone-quiet">Git</span>
        <span v-else-if="file.move" class="badge tone-quiet">{{ t('move') }}</span>
        <span v-else-if="file.merged && state.choiceOf(file) !== 'all'" class="badge tone-good">{{ t('merged') }}</span>
      </template>
      <template #choice="{ file }">
        <label v-if="file.withDoubts && isTicked(file)" class="doubted row small-print">
          <input
            type="checkbox"
            :checked="state.choiceOf(file) === 'all'"
            @change="state.choose(file, isChecked($event) ? 'all' : 'restore')"
          />
          {{ t('withDoubts') }} {{ doubtText(file.withDoubts.doubt, state.preview?.titles ?? {}) }}
        </label>
        <ConflictChoice
          v-if="file.conflict"
          :path="file.path"
          :conflict="file.conflict"
          :is-deletion="!file.to"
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
.doubted {
  padding: 8px 14px;
  border-top: 1px solid var(--line);
}
.doubted input {
  flex: none;
  margin: 0;
}
</style>
