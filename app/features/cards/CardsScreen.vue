<script setup lang="ts">
import { useMediaQuery } from '@vueuse/core'
import { computed, defineAsyncComponent, shallowRef, useTemplateRef, watch } from 'vue'
import { t } from '../../locales/cards.ts'
import { useOpenLog } from '../../services/open-log.ts'
import { route } from '../../services/route.ts'
import { wantedFocus } from './card-focus.ts'
import { cardOfEvent } from './card-of-event.ts'
import { useCardKeys } from './card-keys.ts'
import { useCardList } from './card-list.ts'
import { useCardMarks } from './card-marks.ts'
import { rowHeight } from './card-looks.ts'
import CardFeed from './CardFeed.vue'
import CardRow from './CardRow.vue'
import CardToolbar from './CardToolbar.vue'
import HealthBanner from './HealthBanner.vue'
import KeyHelp from './KeyHelp.vue'
import ListStatus from './ListStatus.vue'
import ReplaceBar from './ReplaceBar.vue'
import { useSearchHighlight } from './search-highlight.ts'
import SelectionBar from './SelectionBar.vue'
import SessionFacts from './SessionFacts.vue'
import StagingTray from './StagingTray.vue'
import TokenBar from './TokenBar.vue'
import TurnOutline from './TurnOutline.vue'

const CardInspector = defineAsyncComponent(() => import('./CardInspector.vue'))

/** Each further card would delay the first paint. */
const screenful = () => Math.ceil(innerHeight / rowHeight.value)

const log = useOpenLog()
const list = useCardList()
const marks = useCardMarks()
const toolbar = useTemplateRef<{ focusSearch(): void }>('toolbar')
const hasOutlineRoom = useMediaQuery('(min-width: 1100px)')
const hasInspectorRoom = useMediaQuery('(min-width: 800px)')
const showsOutline = shallowRef(false)
const showsReplace = shallowRef(false)
const showsKeys = shallowRef(false)

const isSheetOpen = computed(() => !hasInspectorRoom.value && list.isInspecting)
// The tail alone does not tell which turn a card is in.
const peeked = computed(() => log.peeked.slice(-screenful()).map((card) => ({ ...card, turn: 0 })))

function backToList() {
  list.isInspecting = showsOutline.value = false
  wantedFocus.value = 'list'
}

function closeInspector() {
  if (hasInspectorRoom.value) list.selected = undefined
  backToList()
}

function openOverview() {
  list.selected = undefined
  list.isInspecting = true
}

function closeReplace() {
  showsReplace.value = false
  backToList()
}

useSearchHighlight(useTemplateRef<HTMLElement>('panes'))
useCardKeys({
  '/': () => toolbar.value?.focusSearch(),
  '?': () => (showsKeys.value = true),
  Escape() {
    marks.clear()
    backToList()
  },
})
watch(isSheetOpen, (isOpen) => {
  if (isOpen && wantedFocus.value !== 'editor') wantedFocus.value = 'inspector'
})

watch(
  () => (log.summary ? route.value.card : undefined),
  (card) => {
    if (!card || !/^\d+$/.test(card) || Number(card) >= (log.summary?.cards ?? 0)) return
    void list.reveal(Number(card))
    list.broughtWords = route.value.find ?? ''
    list.isInspecting = list.broughtWords !== ''
  },
  { immediate: true },
)
watch(
  () => (log.summary ? route.value.seq : undefined),
  async (seq) => {
    if (!seq) return
    await list.reveal(await cardOfEvent(log, Number(seq)))
    list.isInspecting = true
  },
  { immediate: true },
)
watch(
  () => log.summary && route.value.sort === 'size',
  (isWanted) => {
    if (!isWanted) return
    list.search = ''
    list.view = 'context'
    list.bySize = true
  },
  { immediate: true },
)
</script>

<template>
  <div class="screen">
    <CardToolbar ref="toolbar" v-model:outline="showsOutline" v-model:replace="showsReplace" @leave="backToList" />
    <HealthBanner />
    <div ref="panes" class="panes">
      <div v-if="hasOutlineRoom || showsOutline" class="outline">
        <TurnOutline v-if="log.summary" :turns="log.summary.turns" @chosen="showsOutline && backToList()" />
      </div>
      <div class="middle" :inert="isSheetOpen">
        <ReplaceBar v-if="showsReplace" class="top" @close="closeReplace" />
        <button v-else-if="!hasInspectorRoom && log.summary" class="top" @click="openOverview">
          <TokenBar :summary="log.summary" is-brief />
        </button>
        <ListStatus />
        <div v-if="!list.listed" class="peeked" role="feed" aria-busy="true" tabindex="0" :aria-label="t('cards')">
          <div>
            <CardRow
              v-for="(card, at) in peeked"
              :key="at"
              :card="card"
              :aria-current="card === list.clickedEarly"
              @click="list.clickedEarly = card"
            />
          </div>
        </div>
        <CardFeed v-else-if="list.order.length" />
        <p v-else class="none quiet">{{ t(list.listed.query.search ? 'noMatches' : 'noCards') }}</p>
      </div>
      <aside v-if="hasInspectorRoom || isSheetOpen" :class="{ wide: list.selectedCard }" :aria-label="t('inspector')">
        <CardInspector v-if="list.selectedCard" :card="list.selectedCard" @close="closeInspector" />
        <SessionFacts
          v-else-if="log.summary && (hasInspectorRoom || list.selected === undefined)"
          :summary="log.summary"
          :is-sheet="!hasInspectorRoom"
          @help="showsKeys = true"
          @close="backToList"
        />
      </aside>
      <div v-if="isSheetOpen || (showsOutline && !hasOutlineRoom)" class="scrim" @click="backToList" />
    </div>
    <SelectionBar v-if="marks.marked.size" />
    <StagingTray v-if="list.listed || peeked.length" />
    <KeyHelp v-if="showsKeys" @close="showsKeys = false" />
  </div>
</template>

<style scoped>
.screen,
.middle,
aside {
  display: flex;
  flex-direction: column;
  min-width: 0;
}
.screen {
  position: relative;
  height: 100%;
  min-height: 240px;
}
.panes {
  position: relative;
  display: flex;
  flex: 1;
  min-height: 0;
}
.outline {
  flex: none;
  width: 220px;
  border-right: 1px solid var(--line);
  background: var(--surface-quiet);
}
.middle {
  flex: 1;
}
.top {
  padding: 5px 10px;
  border-bottom: 1px solid var(--line);
}
.peeked {
  display: flex;
  flex: 1;
  flex-direction: column-reverse;
  overflow-y: auto;
}
.peeked > div {
  flex: 1 0 auto;
}
.none {
  flex: 1;
  padding: 64px 16px;
  text-align: center;
}
aside {
  flex: none;
  width: 320px;
  border-left: 1px solid var(--line);
  background: var(--surface);
}
aside.wide {
  width: clamp(340px, 40vw, 760px);
}
.scrim {
  position: fixed;
  z-index: 1;
  background: #0006;
  inset: 0;
}
@media (width < 1100px) {
  .outline {
    position: fixed;
    z-index: 2;
    width: 280px;
    inset: 0 auto 0 0;
  }
}
@media (width < 800px) {
  aside,
  aside.wide {
    position: fixed;
    z-index: 2;
    width: auto;
    border: 0;
    border-top: 1px solid var(--line);
    border-radius: 20px 20px 0 0;
    inset: 12dvh 0 0;
  }
}
</style>
