<script setup lang="ts">
// The app's one toolbar: the way back, the screens, the open screen's own controls, and the log's health.
import { ChevronLeft, List, Moon, Sun, SunMoon, X } from '@lucide/vue'
import { computed } from 'vue'
import { t } from '../locales/shell.ts'
import { bridge, surroundings } from '../services/host.ts'
import { titleOf } from '../services/library.ts'
import { useOpenLog } from '../services/open-log.ts'
import { isEmbedded, language, theme } from '../services/preferences.ts'
import { hrefOf, route, type Screen } from '../services/route.ts'
import HealthMark from './HealthMark.vue'

const props = defineProps<{ screens: Screen[]; current?: Screen }>()

const THEMES = {
  system: { icon: SunMoon, next: 'dark' },
  dark: { icon: Moon, next: 'light' },
  light: { icon: Sun, next: 'system' },
} as const

const log = useOpenLog()
const tabs = computed(() => props.screens.filter(({ label }) => label))
/** Above its tab, DSH already names the app and the tab's own session. */
const hasTitle = computed(
  () => !bridge || Boolean(bridge.dialog) || (log.entry && log.entry.sessionId !== surroundings.value?.sessionId),
)
/** The report has the choice of workspace. */
const leadsToDsh = computed(() => bridge && log.entry && !log.entry.place && props.current?.id !== 'report')
</script>

<template>
  <header class="row" :class="{ titled: hasTitle }">
    <a v-if="log.entry" class="icon-button" href="#" :title="t(bridge ? 'allSessions' : 'home')">
      <component :is="hasTitle ? ChevronLeft : List" />
    </a>
    <img v-else-if="hasTitle" src="/icon.svg" alt="" width="20" height="20" />
    <h1 :class="hasTitle ? 'title one-line' : 'for-screen-readers'">
      {{ log.entry && hasTitle ? titleOf(log.entry) : 'Message Forge' }}
    </h1>
    <nav v-if="tabs.length > 1" :aria-label="t('screens')">
      <a
        v-for="tab in tabs"
        :key="tab.id"
        class="tab"
        :href="hrefOf({ log: route.log, screen: tab.id })"
        :aria-current="tab === current ? 'page' : undefined"
      >
        {{ tab.label?.() }}
      </a>
    </nav>
    <div id="screen-tools" />
    <div class="end row">
      <HealthMark v-if="log.entry" />
      <a v-if="leadsToDsh" class="button small" :href="hrefOf({ log: route.log, screen: 'report' })">{{
        t('toDsh')
      }}</a>
      <template v-if="!isEmbedded">
        <button v-if="language === 'en'" class="icon-button language" lang="zh-CN" @click="language = 'zh'">
          中文
        </button>
        <button v-else class="icon-button language" lang="en" @click="language = 'en'">English</button>
        <button
          class="icon-button"
          data-repeats
          :title="t('theme', { theme: t(theme) })"
          @click="theme = THEMES[theme].next"
        >
          <component :is="THEMES[theme].icon" />
        </button>
      </template>
      <button v-if="bridge?.dialog" class="icon-button" :title="t('close')" @click="bridge.dialog.close()">
        <X />
      </button>
    </div>
  </header>
</template>

<style scoped>
header {
  flex: none;
  flex-wrap: wrap;
  gap: 0 4px;
  min-height: var(--bar);
  padding: 0 6px;
  border-bottom: 1px solid var(--line);
  font-size: 12px;
}
img {
  margin: 0 4px 0 6px;
}
/* It leaves room for the controls of the cards on every screen, so that the tabs stay in their place. */
.title {
  max-width: clamp(110px, 100vw - 980px, 480px);
  margin-right: 8px;
  font-size: 13px;
}
nav {
  display: flex;
  max-width: 100%;
  overflow-x: auto;
}
/* The screen's controls are items of this row, and wrap with it. */
#screen-tools {
  display: contents;
}
.end {
  gap: 2px;
  min-height: var(--bar);
  margin-left: auto;
}
/* Short of room, the mark of health gives up words before the toolbar takes a second line. */
header:not(.titled) .end {
  flex: 1000 1 70px;
  min-width: 0;
  max-width: max-content;
}
.language {
  padding: 0 6px;
}
@media (width < 940px) {
  .title {
    flex: 1 1 100px;
    max-width: max-content;
  }
  header:has(#screen-tools > *)::before,
  #screen-tools > :deep(*) {
    order: 1;
  }
  header:has(#screen-tools > *)::before {
    width: 100%;
    content: '';
  }
}
@media (width < 560px) {
  .titled::before {
    order: 1;
    width: 100%;
    content: '';
  }
  .titled nav {
    order: 1;
  }
}
</style>
