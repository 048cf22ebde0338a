<script setup lang="ts" generic="File extends Difference & { path: string; conflict?: unknown }">
import { ChevronRight } from '@lucide/vue'
import { reactive, shallowRef } from 'vue'
import type { Difference } from '../../../plugin-host/checkpoints/types.ts'
import { t } from '../../locales/rollback.ts'
import FileDiff from './FileDiff.vue'

const props = defineProps<{
  /** Of the plan or the comparison. */
  id: string
  files: File[]
  /** Names what is to be done, unless it only compares. */
  compares?: boolean
  differenceOf?: (file: File) => Difference
  noteOf?: (file: File) => string
  titleOf?: (file: File) => string | undefined
}>()

const PAGE = 100
const OPEN_AT_FIRST = 12
const TONES = { delete: 'tone-bad', modify: 'tone-quiet', create: 'tone-good' }

const shown = shallowRef(PAGE)
const toggled = reactive(new Map<string, boolean>())
const isOpen = (file: File, at: number) => toggled.get(file.path) ?? (at < OPEN_AT_FIRST || Boolean(file.conflict))
const differenceOf = (file: File) => props.differenceOf?.(file) ?? file
const countsOf = ({ diff }: Difference) => ('hunks' in diff && diff.hunks.length ? [diff] : [])
const hasMore = ({ diff, from, to, conflict }: File) =>
  !('hunks' in diff) || diff.hunks.length > 0 || Boolean(conflict) || Boolean(from && to && from.mode !== to.mode)
const nameOf = ({ path, from, to }: File) =>
  (to ?? from)?.type === 'folder' ? `${path.replace(' → ', '/ → ')}/` : path
</script>

<template>
  <ul>
    <li v-for="(file, at) in files.slice(0, shown)" :key="file.path">
      <div class="head">
        <slot name="tick" :file="file" />
        <button class="row grow" :aria-expanded="isOpen(file, at)" @click="toggled.set(file.path, !isOpen(file, at))">
          <span class="about grow">
            <b v-if="titleOf?.(file)">{{ titleOf(file) }}</b>
            <code v-else>{{ nameOf(file) }}</code>
          </span>
          <span class="marks row">
            <span v-for="{ added, removed } in countsOf(differenceOf(file))" :key="added" class="small-print">
              +{{ added }} −{{ removed }}
            </span>
            <slot name="badge" :file="file">
              <span class="badge" :class="TONES[file.kind]">{{
                t(compares ? `${file.kind}Compared` : file.kind)
              }}</span>
            </slot>
            <ChevronRight class="quiet" :class="{ unseen: !hasMore(file) }" />
          </span>
          <span v-if="noteOf?.(file)" class="note small-print">{{ noteOf(file) }}</span>
        </button>
      </div>
      <template v-if="isOpen(file, at)">
        <slot name="choice" :file="file" />
        <FileDiff
          :id="id"
          :path="file.path"
          :difference="differenceOf(file)"
          :can-fetch="differenceOf(file) === file"
        />
      </template>
    </li>
    <li v-if="files.length > shown" class="more">
      <button class="link" @click="shown += PAGE">{{ t('showMore', { count: files.length - shown }) }}</button>
    </li>
  </ul>
</template>

<style scoped>
ul {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 8px;
  padding: 0;
  list-style: none;
}
li {
  overflow: hidden;
  border: 1px solid var(--line);
  border-radius: 10px;
}
.head {
  display: flex;
  background: var(--surface-quiet);
}
.head button {
  flex-wrap: wrap;
  gap: 0 8px;
  align-items: start;
  padding: 8px 10px 8px 12px;
  outline-offset: -2px;
  text-align: start;
}
.about {
  display: grid;
  flex-basis: 120px;
}
code,
b {
  font-weight: 600;
  line-height: 22px;
}
.marks {
  min-height: 22px;
  margin-left: auto;
  white-space: nowrap;
}
[aria-expanded='true'] .lucide {
  rotate: 90deg;
}
.note {
  flex-basis: 100%;
  overflow-wrap: anywhere;
}
.unseen {
  visibility: hidden;
}
.more {
  padding: 8px;
  text-align: center;
}
</style>
