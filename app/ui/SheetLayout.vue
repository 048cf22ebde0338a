<script setup lang="ts">
// Fills a dialog: a head and a foot that stay, and a body that scrolls.
import { useResizeObserver } from '@vueuse/core'
import { onMounted, useTemplateRef } from 'vue'

defineProps<{ title: string; hint: string }>()
const emit = defineEmits<{ overflow: [pixels: number] }>()

const heading = useTemplateRef<HTMLElement>('heading')
onMounted(() => heading.value?.focus())

// It never shrinks, so that the buttons stay put while the user tries the choices.
const body = useTemplateRef<HTMLElement>('body')
useResizeObserver([body, useTemplateRef<HTMLElement>('content')], () => {
  const hidden = body.value ? body.value.scrollHeight - body.value.clientHeight : 0
  if (hidden > 0) emit('overflow', hidden)
})
</script>

<template>
  <div class="sheet">
    <header class="row">
      <div class="about">
        <h1 ref="heading" tabindex="-1">{{ title }}</h1>
        <p class="quiet">{{ hint }}</p>
      </div>
      <slot name="controls" />
    </header>
    <div ref="body" class="body">
      <div ref="content"><slot /></div>
    </div>
    <footer class="row"><slot name="actions" /></footer>
  </div>
</template>

<style scoped>
.sheet {
  display: grid;
  grid-template: auto minmax(0, 1fr) auto / minmax(0, 1fr);
  height: 100%;
  overflow-wrap: anywhere;
}
header,
footer {
  flex-wrap: wrap;
  justify-content: end;
  padding: 16px 24px;
}
header {
  gap: 10px 24px;
  justify-content: start;
  border-bottom: 1px solid var(--line);
}
footer {
  padding-block: 12px;
  border-top: 1px solid var(--line);
}
.about {
  flex: 1 1 300px;
}
h1 {
  outline: none;
  font-size: 17px;
}
p {
  font-size: 13px;
}
.body {
  position: relative;
  padding: 20px 24px;
  overflow: auto;
}
@media (width < 560px) {
  header,
  footer,
  .body {
    padding-inline: 14px;
  }
}
</style>
