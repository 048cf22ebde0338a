<script setup lang="ts">
import { ChevronLeft, Moon, Sun, SunMoon, X } from '@lucide/vue'
import { computed } from 'vue'
import { t } from '../locales/shell.ts'
import { bridge } from '../services/host.ts'
import { titleOf } from '../services/library.ts'
import { useOpenLog } from '../services/open-log.ts'
import { isEmbedded, language, theme } from '../services/preferences.ts'
import { hrefOf, route, type Screen } from '../services/route.ts'

const props = defineProps<{ tabs: Screen[]; current?: Screen }>()

const THEMES = {
  system: { icon: SunMoon, next: 'dark' },
  dark: { icon: Moon, next: 'light' },
  light: { icon: Sun, next: 'system' },
} as const

const log = useOpenLog()
/** The report has the choice of workspace. */
const leadsToDsh = computed(() => log.entry && !log.entry.place && props.current?.id !== 'report')
</script>

<template>
  <header class="row">
    <div v-if="log.entry" class="title row">
      <a v-if="bridge" class="button small back" href="#"><ChevronLeft />{{ t('allSessions') }}</a>
      <a v-else class="icon-button" href="#" :title="t('home')"><ChevronLeft /></a>
      <h1 class="one-line">{{ titleOf(log.entry) }}</h1>
    </div>
    <div v-else class="title row">
      <img src="/icon.svg" alt="" width="26" height="26" />
      <h1>Message Forge</h1>
    </div>
    <nav v-if="tabs.length > 1" class="row" :aria-label="t('screens')">
      <a
        v-for="tab in tabs"
        :key="tab.id"
        class="row"
        :href="hrefOf({ log: route.log, screen: tab.id })"
        :aria-current="tab === current ? 'page' : undefined"
      >
        {{ tab.label?.() }}
        <span v-if="tab.badge?.()" class="badge tone-bad">{{ tab.badge() }}</span>
      </a>
    </nav>
    <div v-if="!isEmbedded" class="preferences row">
      <button v-if="language === 'en'" class="icon-button language" lang="zh-CN" @click="language = 'zh'">中文</button>
      <button v-else class="icon-button language" lang="en" @click="language = 'en'">English</button>
      <button class="icon-button" :title="t('theme', { theme: t(theme) })" @click="theme = THEMES[theme].next">
        <component :is="THEMES[theme].icon" />
      </button>
    </div>
    <div v-else-if="bridge" class="preferences row">
      <a v-if="leadsToDsh" class="button small" :href="hrefOf({ log: route.log, screen: 'report' })">{{
        t('toDsh')
      }}</a>
      <button v-if="bridge.dialog" class="icon-button" :title="t('close')" @click="bridge.dialog.close()"><X /></button>
    </div>
  </header>
</template>

<style scoped>
header {
  gap: 0 28px;
  padding: 0 12px;
  border-bottom: 1px solid var(--line);
}
.title {
  min-width: 0;
  height: 52px;
}
.back {
  flex: none;
  padding-left: 6px;
}
img {
  margin: 0 2px 0 4px;
}
h1 {
  font-size: 15px;
}
nav {
  flex: none;
  gap: 20px;
  align-self: stretch;
}
nav a {
  gap: 6px;
  align-self: stretch;
  min-height: 38px;
  color: var(--text-quiet);
  font-weight: 500;
  white-space: nowrap;
}
nav a:hover {
  color: var(--text);
}
nav a[aria-current] {
  box-shadow: inset 0 -2px var(--accent);
  color: var(--accent);
}
.preferences {
  gap: 2px;
  margin-left: auto;
}
.language {
  padding: 0 8px;
  font-size: 13px;
}
@media (width < 720px) {
  header {
    flex-wrap: wrap;
    column-gap: 4px;
    padding: 0 8px;
  }
  .title {
    flex: 1;
    height: 46px;
  }
  nav {
    order: 1;
    width: 100%;
    padding: 0 8px;
    overflow-x: auto;
  }
}
</style>
