<script setup lang="ts">
import { DropdownMenuContent, DropdownMenuItem, DropdownMenuRoot, DropdownMenuTrigger } from 'reka-ui'
import { t } from '../../locales/cards.ts'

const emit = defineEmits<{ pick: [filter: string] }>()

const FILTERS = {
  'role:user': () => t('user'),
  'role:assistant': () => t('assistant'),
  'role:reasoning': () => t('reasoning'),
  'role:tool': () => t('tool'),
  'tool:bash': () => `${t('tool')} bash`,
  'turn:1': () => t('turn', { turn: 1 }),
  'tokens:>2000': () => t('tokens', { tokens: '> 2,000' }),
  'is:error': () => t('error'),
  'is:repaired': () => t('changed'),
  'is:compacted': () => t('compacted'),
}

let picked: string | undefined

/** The pick waits for the menu to close, so that the focus can go on to the search field. */
function finish(event: Event) {
  if (!picked) return
  event.preventDefault()
  emit('pick', picked)
  picked = undefined
}
</script>

<template>
  <DropdownMenuRoot :modal="false">
    <DropdownMenuTrigger class="icon-button" :title="t('filters')"><slot /></DropdownMenuTrigger>
    <DropdownMenuContent class="filter-menu" align="end" :side-offset="6" @close-auto-focus="finish">
      <DropdownMenuItem v-for="(label, filter) in FILTERS" :key="filter" class="row" @select="picked = filter">
        <span class="grow">{{ label() }}</span>
        <code class="quiet">{{ filter }}</code>
      </DropdownMenuItem>
    </DropdownMenuContent>
  </DropdownMenuRoot>
</template>

<style>
.filter-menu {
  z-index: 10;
  width: 280px;
  padding: 6px;
  border: 1px solid var(--line);
  border-radius: var(--radius);
  background: var(--surface-raised);
  box-shadow: var(--shadow);
  > .row {
    padding: 6px 10px;
    border-radius: 8px;
    outline: none;
    cursor: pointer;
  }
  [data-highlighted] {
    background: var(--fill);
  }
  .grow::first-letter {
    text-transform: uppercase;
  }
}
</style>
