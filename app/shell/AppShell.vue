<script setup lang="ts">
import { whenever } from '@vueuse/core'
import { computed, shallowRef, useTemplateRef, watch, watchEffect } from 'vue'
import { t } from '../locales/shell.ts'
import { titleOf } from '../services/library.ts'
import { useOpenLog } from '../services/open-log.ts'
import { route } from '../services/route.ts'
import { isTyping } from '../ui/typing.ts'
import { provideAdditions } from './additions.ts'
import AppHeader from './AppHeader.vue'
import { closeOnEscape } from './dialog-keys.ts'
import FileIntake from './FileIntake.vue'
import NoticeStack from './NoticeStack.vue'
import { loadedScreens, loadScreen, SCREENS } from './screens.ts'

const log = useOpenLog()
provideAdditions()
const screens = computed(() => SCREENS.filter(({ scope }) => scope === (route.value.log ? 'log' : 'app')))
const screen = computed(() => screens.value.find(({ id }) => id === route.value.screen) ?? screens.value[0])
/** The screen's code is gone after an update of the plugin or of a hosted copy, or the server is out of reach. */
const isMissing = shallowRef(false)
const reload = () => location.reload()

whenever(
  screen,
  async (shown) => {
    isMissing.value = false
    await loadScreen(shown).catch(() => (isMissing.value ||= shown === screen.value))
    // The viewer is fetched while the user is still looking for a file.
    const viewer = SCREENS.find(({ scope }) => scope === 'log')
    if (viewer) await loadScreen(viewer)
  },
  { immediate: true },
)

watchEffect(() => (document.title = log.entry ? `${titleOf(log.entry)} · Message Forge` : 'Message Forge'))

// In an open log, the key belongs to the cards.
closeOnEscape((event) => !route.value.log && !isTyping(event))

// The control that led here may be gone, which would send a screen reader back to the top.
const main = useTemplateRef<HTMLElement>('main')
watch(screen, () => document.activeElement === document.body && main.value?.focus(), { flush: 'post' })
</script>

<template>
  <div class="shell">
    <AppHeader :screens="screens" :current="screen" />
    <main ref="main" tabindex="-1">
      <div v-if="log.failure" class="failure" role="alert">
        <p>{{ log.failure() }}</p>
        <button class="button" @click="log.open()">{{ t('tryAgain') }}</button>
      </div>
      <div v-else-if="isMissing" class="failure" role="alert">
        <p>{{ t('screenMissing') }}</p>
        <button class="button" @click="reload">{{ t('reload') }}</button>
      </div>
      <component
        :is="loadedScreens.get(screen.id)"
        v-else-if="screen && loadedScreens.has(screen.id)"
        :key="route.log"
      />
    </main>
    <FileIntake />
    <NoticeStack />
  </div>
</template>

<style scoped>
.shell {
  display: flex;
  flex-direction: column;
  height: 100dvh;
}
main {
  position: relative;
  flex: 1;
  min-height: 0;
  overflow: auto;
  outline: none;
}
.failure {
  display: grid;
  gap: 16px;
  justify-items: center;
  padding: 20vh 24px;
  text-align: center;
}
</style>
