<script setup lang="ts">
import { ArrowDownWideNarrow, Keyboard, ListFilter, PanelLeft, Replace, Search } from '@lucide/vue'
import { defineAsyncComponent, useTemplateRef } from 'vue'
import { t } from '../../locales/cards.ts'
import { t as edits } from '../../locales/edits.ts'
import { useStaging } from '../../services/staging.ts'
import ChoiceSegments from '../../ui/ChoiceSegments.vue'
import { useCardList } from './card-list.ts'

defineEmits<{ help: []; leave: [] }>()
const showsOutline = defineModel<boolean>('outline')
const showsReplace = defineModel<boolean>('replace')

const FilterMenu = defineAsyncComponent(() => import('./FilterMenu.vue'))

const [list, staging] = [useCardList(), useStaging()]
const field = useTemplateRef<HTMLInputElement>('field')

function addFilter(filter: string) {
  list.search = `${list.search.trim()} ${filter}`.trim()
  field.value?.focus()
}

defineExpose({ focusSearch: () => field.value?.select() })
</script>

<template>
  <div class="toolbar row">
    <button
      class="icon-button outline"
      :title="t('turns')"
      :aria-pressed="showsOutline"
      @click="showsOutline = !showsOutline"
    >
      <PanelLeft />
    </button>
    <ChoiceSegments v-model="list.view" :label="t('view')" :choices="['context', 'log'] as const" :name-of="t" />
    <div class="finder row" role="search">
      <Search class="lens" />
      <input
        ref="field"
        v-model="list.search"
        class="field"
        type="search"
        spellcheck="false"
        :placeholder="t('searchShort')"
        :aria-label="t('search')"
        @keydown.enter="$event.isComposing || $emit('leave')"
        @keydown.esc="$event.isComposing || list.search || $emit('leave')"
      />
      <span class="filters">
        <!-- Its code loads once there is something to filter, so that it does not delay the first cards. -->
        <FilterMenu v-if="list.listed" @pick="addFilter"><ListFilter /></FilterMenu>
      </span>
      <button class="icon-button" :title="t('bySize')" :aria-pressed="list.bySize" @click="list.bySize = !list.bySize">
        <ArrowDownWideNarrow />
      </button>
      <button
        class="icon-button"
        :title="edits('findReplace')"
        :disabled="!staging.isReady"
        :aria-pressed="showsReplace"
        @click="showsReplace = !showsReplace"
      >
        <Replace />
      </button>
      <button class="icon-button help" :title="t('keys')" @click="$emit('help')"><Keyboard /></button>
    </div>
  </div>
</template>

<style scoped>
.toolbar {
  flex-wrap: wrap;
}
.finder {
  position: relative;
  flex: 1 1 260px;
  gap: 2px;
}
.lens {
  position: absolute;
  left: 10px;
  color: var(--text-quiet);
}
.field {
  height: 32px;
  margin-right: 4px;
  padding-left: 32px;
  border-color: var(--line);
  text-overflow: ellipsis;
}
.filters {
  display: flex;
  flex: 0 0 32px;
}
@media (width >= 1100px) {
  .outline {
    display: none;
  }
}
@media (width < 560px) {
  .segments {
    flex: 1 0 auto;
  }
  .help {
    display: none;
  }
}
</style>
