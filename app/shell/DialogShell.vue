<script setup lang="ts">
// Fills a dialog in DSH's page with one screen.
import { defineAsyncComponent } from 'vue'
import { bridge } from '../services/host.ts'
import { closeOnEscape } from './dialog-keys.ts'
import NoticeStack from './NoticeStack.vue'
import { dialogScreen, loadedScreens } from './screens.ts'

const screen = dialogScreen(bridge?.dialog?.screen)
const Screen = screen && (loadedScreens.get(screen.id) ?? defineAsyncComponent(screen.load))

closeOnEscape()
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
