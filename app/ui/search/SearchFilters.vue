<script setup lang="ts">
// Menus that write their choice into the search's text, which shows how to type it.
import { computed } from 'vue'
import {
  projectNameOf,
  type SessionFilter,
  splitSessionSearch,
  withFilter,
} from '../../../workers/engine/api/session-search.ts'
import { t } from '../../locales/search.ts'

const props = defineProps<{ projects: string[] }>()
const text = defineModel<string>({ required: true })

const DAYS = [7, 30, 90]

const filters = computed(() => splitSessionSearch(text.value).filters)
const projectChoices = computed(() => {
  const byName = Map.groupBy(props.projects, projectNameOf)
  const nameOf = (cwd: string) => (byName.get(projectNameOf(cwd))?.length === 1 ? projectNameOf(cwd) : cwd)
  const all = new Set([filters.value.project ?? '', ...props.projects].filter(Boolean))
  return Array.from(all, (cwd) => [cwd, nameOf(cwd)] as const).sort(([, a], [, b]) => a.localeCompare(b))
})
const dateChoices = computed(() => {
  const { after } = filters.value
  const choices = new Map([['0d', t('today')], ...DAYS.map((count) => [`${count}d`, t('days', { count })] as const)])
  return !after || choices.has(after) ? choices : choices.set(after, t('since', { date: after }))
})

const choose = (name: SessionFilter, { target }: Event) =>
  (text.value = withFilter(text.value, name, (target as HTMLSelectElement).value))
</script>

<template>
  <select class="field" :aria-label="t('project')" :value="filters.project ?? ''" @change="choose('project', $event)">
    <option value="">{{ t('anyProject') }}</option>
    <option v-for="[cwd, name] in projectChoices" :key="cwd" :value="cwd">{{ name }}</option>
  </select>
  <select class="field" :aria-label="t('date')" :value="filters.after ?? ''" @change="choose('after', $event)">
    <option value="">{{ t('anyDate') }}</option>
    <option v-for="[after, name] in dateChoices" :key="after" :value="after">{{ name }}</option>
  </select>
</template>

<style scoped>
.field {
  width: auto;
  max-width: 180px;
  height: 28px;
  padding: 0 6px;
  border-color: var(--line);
  font-size: 13px;
  text-overflow: ellipsis;
}
</style>
