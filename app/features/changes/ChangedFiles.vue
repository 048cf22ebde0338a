<script setup lang="ts">
import { computed, shallowRef } from 'vue'
import type { ChangedFile as File } from '../../../plugin-host/protocol/changes.ts'
import { t } from '../../locales/changes.ts'
import ChangedFile from './ChangedFile.vue'
import type { ReviewState } from './review.ts'

const props = defineProps<{ state: ReviewState; files: File[]; byOthers?: boolean; wantedPath?: string }>()
defineEmits<{ card: [seq: number] }>()

const PAGE = 100

const limit = shallowRef(PAGE)
const shown = computed(() => props.files.slice(0, limit.value))
</script>

<template>
  <ul>
    <ChangedFile
      v-for="file in shown"
      :key="file.path"
      :state="state"
      :file="state.detailed(file, byOthers)"
      :by-others="byOthers"
      :is-wanted="file.path === wantedPath"
      @card="$emit('card', $event)"
    />
    <li v-if="files.length > limit" class="more">
      <button class="link" @click="limit += PAGE">{{ t('showMore', { count: files.length - limit }) }}</button>
    </li>
  </ul>
</template>

<style scoped>
ul {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 8px;
  margin-top: 8px;
  padding: 0;
  list-style: none;
}
.more {
  padding: 8px;
  text-align: center;
}
</style>
