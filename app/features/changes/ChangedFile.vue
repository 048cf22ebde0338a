<script setup lang="ts">
import { ChevronRight } from '@lucide/vue'
import { computed, onMounted, shallowRef, useTemplateRef, watch } from 'vue'
import type { ReviewedHunk } from '../../../plugin-host/checkpoints/review/types.ts'
import type { ChangedFile } from '../../../plugin-host/protocol/changes.ts'
import { t } from '../../locales/changes.ts'
import DiffView from '../../ui/DiffView.vue'
import FileRemarks from '../../ui/FileRemarks.vue'
import HunkAuthors from './HunkAuthors.vue'
import LineCounts from './LineCounts.vue'
import type { ReviewState } from './review.ts'

const props = defineProps<{ state: ReviewState; file: ChangedFile; byOthers?: boolean; isWanted?: boolean }>()
defineEmits<{ card: [seq: number] }>()

const HUNKS_AT_ONCE = 100
const TONES = { create: 'tone-good', delete: 'tone-bad' }

/** Without the user's say, a file is open if its hunks came with the list. */
const wasOpened = shallowRef<boolean | undefined>(props.isWanted || undefined)
const isOpen = computed(() => wasOpened.value ?? props.file.hunks !== undefined)
watch(
  () => isOpen.value && !props.file.hunks && props.file,
  (file) => file && props.state.fetchFile({ path: file.path, byOthers: props.byOthers }),
  { immediate: true },
)

const item = useTemplateRef<HTMLElement>('item')
onMounted(() => props.isWanted && item.value?.scrollIntoView({ block: 'nearest' }))

const limit = shallowRef(HUNKS_AT_ONCE)
const hunks = computed(() => props.file.hunks ?? [])
const parts = computed(() => [...Map.groupBy(hunks.value.slice(0, limit.value), ({ part }) => part).values()])
const authorsOf = ({ authors }: ReviewedHunk) => authors.flatMap((at) => props.file.authors[at] ?? [])
const isChecked = ({ target }: Event) => (target as HTMLInputElement).checked
</script>

<template>
  <li ref="item" class="box" :aria-label="file.path">
    <div class="head row">
      <input
        v-if="!byOthers"
        type="checkbox"
        :aria-label="t('inPatch', { path: file.path })"
        :title="file.isPrivate ? t('private') : t('inPatch', { path: file.path })"
        :disabled="file.isPrivate"
        :checked="state.isTicked(file)"
        @change="state.tick(file, isChecked($event))"
      />
      <button class="name row grow" :aria-expanded="isOpen" @click="wasOpened = !isOpen">
        <ChevronRight class="quiet" />
        <code>{{ file.movedFrom ? `${file.movedFrom} → ${file.path}` : file.path }}</code>
        <span v-if="file.kind !== 'modify'" class="badge" :class="TONES[file.kind]">{{ t(file.kind) }}</span>
        <span v-else-if="file.movedFrom" class="badge tone-quiet">{{ t('moved') }}</span>
        <LineCounts :added="file.added" :removed="file.removed" />
      </button>
      <!-- A button that went away would take the focus with it. -->
      <button
        v-if="!byOthers"
        class="link"
        :aria-disabled="Boolean(file.absence)"
        @click="file.absence || state.revert({ path: file.path })"
      >
        {{ t(file.absence ?? 'revertFile') }}
      </button>
    </div>
    <template v-if="isOpen">
      <div v-if="!hunks.length && file.authors.length" class="whole row">
        <HunkAuthors :authors="file.authors" @card="$emit('card', $event)" />
      </div>
      <FileRemarks :from="file.from" :to="file.to" :omitted="file.omitted" />
      <template v-for="(part, at) in parts" :key="at">
        <p v-if="at && !byOthers" class="whole small-print">{{ t('between') }}</p>
        <DiffView :name="file.path" :hunks="part">
          <template v-if="!byOthers" #hunk="{ hunk }">
            <input
              v-if="hunks.length > 1 && !file.isPrivate"
              type="checkbox"
              :aria-label="t('hunkInPatch')"
              :title="t('hunkInPatch')"
              :checked="state.isHunkTicked(file, hunk)"
              @change="state.tickHunk(file, hunk, isChecked($event))"
            />
            <HunkAuthors :authors="authorsOf(hunk)" @card="$emit('card', $event)" />
            <button
              class="link"
              :aria-disabled="Boolean(hunk.absence)"
              @click="hunk.absence || state.revert({ path: file.path, hunk: hunk.id })"
            >
              {{ t(hunk.absence ?? 'revertHunk') }}
            </button>
          </template>
        </DiffView>
      </template>
      <p v-if="hunks.length > limit" class="whole">
        <button class="link" @click="limit += HUNKS_AT_ONCE">
          {{ t('showMore', { count: hunks.length - limit }) }}
        </button>
      </p>
    </template>
  </li>
</template>

<style scoped>
li {
  overflow: clip;
}
.head {
  position: sticky;
  top: 0;
  z-index: 1;
  padding: 0 10px;
  background: var(--surface-quiet);
}
.name {
  min-height: 34px;
  outline-offset: -2px;
  text-align: start;
}
code {
  font-weight: 600;
}
[aria-expanded='true'] .lucide {
  rotate: 90deg;
}
.link {
  flex: none;
}
.link[aria-disabled='true'] {
  color: var(--text-quiet);
  text-decoration: none;
  cursor: default;
}
.whole {
  padding: 4px 10px;
  border-top: 1px solid var(--line);
}
</style>
