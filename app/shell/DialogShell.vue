<script setup lang="ts">
// Fills a dialog in DSH's page with one screen.
import { onKeyStroke } from '@vueuse/core'
import { defineAsyncComponent } from 'vue'
import { bridge } from '../services/host.ts'
import NoticeStack from './NoticeStack.vue'
import { SCREENS } from './screens.ts'

const screen = SCREENS.find(({ id, scope }) => scope === 'dialog' && id === bridge?.dialog?.screen)
const Screen = screen && defineAsyncComponent(screen.load)

// Keys that are pressed in a frame never reach the dialog around it.
onKeyStroke('Escape', ({ defaultPrevented }) => {
  if (!defaultPrevented && !document.querySelector('dialog[open]')) bridge?.dialog?.close()
})
</script>

<template>
  <main><component :is="Screen" /></main>
  <NoticeStack />
</template>

<style scoped>
main {
  height: 100dvh;
  overflow: auto;
}
</style>
