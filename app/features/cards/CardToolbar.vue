<script setup lang="ts">
import { ArrowDownWideNarrow, ListFilter, PanelLeft, Replace, Search } from '@lucide/vue'
import { defineAsyncComponent, useTemplateRef } from 'vue'
import { t } from '../../locales/cards.ts'
import { t as edits } from '../../locales/edits.ts'
import { useOpenLog } from '../../services/open-log.ts'
import { useStaging } from '../../services/staging.ts'
import ChoiceSegments from '../../ui/ChoiceSegments.vue'
import FeatureSlot from '../../ui/FeatureSlot.vue'
import ScreenTools from '../../ui/ScreenTools.vue'
import { useCardList } from './card-list.ts'

defineEmits<{ leave: [] }>()
const showsOutline = defineModel<boolean>('outline')
const showsReplace = defineModel<boolean>('replace')

const FilterMenu = defineAsyncComponent(() => import('./FilterMenu.vue'))

const [log, list, staging] = [useOpenLog(), useCardList(), useStaging()]
const field = useTemplateRef<HTMLInputElement>('field')

function addFilter(filter: string) {
  list.search = `${list.search.trim()} ${filter}`.trim()
  field.value?.focus()
}

defineExpose({ focusSearch: () => field.value?.select() })
</script>

<template>
  <ScreenTools>
    <div class="views row" :inert="!log.summary">
      <ChoiceSegments v-model="list.view" :label="t('view')" :choices="['context', 'log'] as const" :name-of="t" />
    </div>
    <div class="tools row" :inert="!log.summary">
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
      </div>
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
      <button
        class="icon-button outline"
        :title="t('turns')"
        :aria-pressed="showsOutline"
        @click="showsOutline = !showsOutline"
      >
        <PanelLeft />
      </button>
      <FeatureSlot place="toolbar" />
    </div>
  </ScreenTools>
</template>

<style scoped>
.views,
.tools {
  min-height: var(--bar);
}
.views {
  margin-left: auto;
}
.tools {
  flex: auto;
  gap: 1px;
}
.finder {
  position: relative;
  flex: 1 1 84px;
  width: 84px;
  margin-right: 2px;
}
.lens {
  position: absolute;
  left: 5px;
  color: var(--text-quiet);
}
.field {
  height: var(--small-control);
  padding: 0 var(--small-control) 0 22px;
  border-color: var(--line);
  text-overflow: ellipsis;
}
.filters {
  position: absolute;
  right: 0;
  display: flex;
}
.tools > :deep(.button) {
  margin-left: 3px;
}
@media (width >= 1100px) {
  .outline {
    display: none;
  }
}
</style>
