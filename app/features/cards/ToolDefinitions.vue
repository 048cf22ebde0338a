<script setup lang="ts">
import { t } from '../../locales/cards.ts'
import { useCardList } from './card-list.ts'

defineProps<{ tools: { name?: unknown; description?: unknown }[] }>()

const list = useCardList()
const isFound = (tool: object) => list.marking !== undefined && JSON.stringify(tool).search(list.marking) >= 0
</script>

<template>
  <section>
    <h3 class="small-print">{{ t('tools', { count: tools.length }) }}</h3>
    <details
      v-for="({ name, description, ...rest }, at) in tools"
      :key="at"
      :open="isFound({ name, description, rest })"
    >
      <summary class="one-line">
        <code class="said">{{ name }}</code> <span class="quiet">{{ description }}</span>
      </summary>
      <p class="said">{{ description }}</p>
      <pre class="code-block said">{{ JSON.stringify(rest, null, 2) }}</pre>
    </details>
  </section>
</template>

<style scoped>
details {
  border-bottom: 1px solid var(--line-faint);
}
summary {
  padding: 4px 0;
  font-size: 12px;
}
code {
  margin-right: 4px;
}
[open] .quiet {
  display: none;
}
p {
  overflow-wrap: anywhere;
  white-space: pre-wrap;
}
pre {
  margin: 8px 0;
}
</style>
