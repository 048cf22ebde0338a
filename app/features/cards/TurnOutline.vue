<script setup lang="ts">
import { GitBranch, TriangleAlert } from '@lucide/vue'
import { useVirtualizer } from '@tanstack/vue-virtual'
import { computed, nextTick, onMounted, useTemplateRef, watch } from 'vue'
import type { Turn } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/cards.ts'
import { formatEstimate } from '../../locales/formats.ts'
import { useCardList } from './card-list.ts'

const props = defineProps<{ turns: Turn[] }>()
const emit = defineEmits<{ chosen: [] }>()

const ENDINGS = ['error', 'aborted', 'interrupted', 'blocked', 'max-tokens'] as const

const list = useCardList()
const scroller = useTemplateRef<HTMLElement>('scroller')
const virtualizer = useVirtualizer(
  computed(() => ({
    count: props.turns.length,
    getScrollElement: () => scroller.value,
    estimateSize: () => 44,
    overscan: 4,
    paddingStart: 4,
    paddingEnd: 4,
  })),
)
const rows = computed(() =>
  virtualizer.value.getVirtualItems().flatMap(({ index, start }) => {
    const turn = props.turns[index]
    return turn ? { ...turn, at: index, start } : []
  }),
)

const follow = () => virtualizer.value.scrollToIndex(list.selectedTurn < 0 ? props.turns.length - 1 : list.selectedTurn)
onMounted(() => nextTick(follow))
watch(
  () => list.selectedTurn,
  (at) => at >= 0 && follow(),
)

/** A plugin may have a reason of its own, which is shown as it is. */
function endingOf({ reason }: Turn) {
  const known = ENDINGS.find((ending) => ending === reason)
  return known ? t(`${known}End`) : reason === 'completed' ? '' : reason
}

function choose(at: number, firstCard: number) {
  void list.reveal(list.firstOfTurn(at) ?? firstCard)
  emit('chosen')
}
</script>

<template>
  <nav ref="scroller" :aria-label="t('turns')">
    <div :style="{ height: `${virtualizer.getTotalSize()}px` }">
      <button
        v-for="turn in rows"
        :key="turn.at"
        :style="{ top: `${turn.start}px` }"
        :aria-current="turn.at === list.selectedTurn"
        @click="choose(turn.at, turn.firstCard)"
      >
        <span class="row small-print">
          <span class="number">{{ t('turn', { turn: turn.turn }) }}</span>
          <span v-if="turn.inherited" role="img" :title="t('inherited')"><GitBranch /></span>
          <span v-if="turn.damaged" class="damaged" role="img" :title="t('damagedTurn')"><TriangleAlert /></span>
          <span class="grow one-line">{{ endingOf(turn) }}</span>
          <span v-if="turn.tokens">{{ formatEstimate(turn.tokens) }}</span>
        </span>
        <span class="preview one-line" :class="{ quiet: !turn.tokens || !turn.preview }">{{
          turn.preview || t('noPrompt')
        }}</span>
      </button>
    </div>
  </nav>
</template>

<style scoped>
nav {
  position: relative;
  height: 100%;
  overflow-y: auto;
  contain: strict;
}
button {
  position: absolute;
  width: calc(100% - 8px);
  height: 43px;
  margin: 0 4px;
  padding: 0 8px;
  border-radius: 8px;
  text-align: start;
}
button:hover,
button[aria-current='true'] {
  background: var(--fill);
}
.row {
  gap: 6px;
}
.number {
  font-weight: 600;
}
.lucide {
  display: block;
  width: 13px;
  height: 13px;
}
.damaged {
  color: var(--bad);
}
.preview {
  display: block;
  height: 18px;
  font-size: 12px;
}
</style>
