<script setup lang="ts">
import { computed, nextTick, shallowRef, useTemplateRef } from 'vue'
import { type FoundConversation, projectNameOf } from '../../../workers/engine/api/session-search.ts'
import { t as cardText } from '../../locales/cards.ts'
import { formatTime } from '../../locales/formats.ts'
import { t } from '../../locales/search.ts'
import { t as sessionText } from '../../locales/sessions.ts'
import FactLine from '../FactLine.vue'
import MarkedText from './MarkedText.vue'

const props = defineProps<{
  conversation: FoundConversation
  search: string
  /** Given by the user. */
  name?: string
  linkTo: (logId: string, card?: number) => string
}>()
const emit = defineEmits<{ open: [logId: string] }>()

const FIRST_HITS = 3

const isUnfolded = shallowRef(false)
const shown = computed(() => props.conversation.hits.slice(0, isUnfolded.value ? undefined : FIRST_HITS))
const folded = computed(() => props.conversation.hits.length - shown.value.length)
const title = computed(() => props.name || props.conversation.facts.title || props.conversation.facts.sessionId)
const details = computed(() => {
  const { facts, count } = props.conversation
  return [facts.cwd && projectNameOf(facts.cwd), formatTime(facts.lastTime), count && t('hits', { count })]
})

const list = useTemplateRef<HTMLElement>('list')

/** The button goes away, and would take the focus with it. */
async function unfold() {
  isUnfolded.value = true
  await nextTick()
  list.value?.querySelector<HTMLElement>(`a:nth-child(${FIRST_HITS + 1})`)?.focus()
}
</script>

<template>
  <li>
    <div class="heading row">
      <a class="name one-line" :href="linkTo(conversation.logId)" @click="emit('open', conversation.logId)">
        <MarkedText :text="title" :search="search" />
      </a>
      <span v-if="conversation.facts.isSubagent" class="badge tone-quiet">{{ sessionText('subagent') }}</span>
      <FactLine :facts="details" />
    </div>
    <div ref="list">
      <a
        v-for="{ logId, card, kind, label, turn, text } in shown"
        :key="`${logId} ${card}`"
        class="hit"
        :href="linkTo(logId, card)"
        @click="emit('open', logId)"
      >
        <span class="place one-line small-print" :style="{ '--kind': `var(--${kind}, var(--system))` }">
          {{
            [kind === 'tool' ? label : cardText(kind), turn && cardText('turn', { turn })].filter(Boolean).join(' · ')
          }}
        </span>
        <span class="words one-line"><MarkedText :text="text" :search="search" /></span>
        <span v-if="logId !== conversation.logId" class="badge tone-quiet">{{ t('otherAttempt') }}</span>
      </a>
    </div>
    <button v-if="folded" class="rest link" @click="unfold">{{ t('moreHits', { count: folded }) }}</button>
    <a
      v-else-if="conversation.count > shown.length"
      class="rest link"
      :href="linkTo(conversation.logId, shown[0]?.logId === conversation.logId ? shown[0].card : undefined)"
      @click="emit('open', conversation.logId)"
    >
      {{ t('allHits') }}
    </a>
  </li>
</template>

<style scoped>
li {
  padding: 8px;
}
.heading {
  flex-wrap: wrap;
  gap: 0 8px;
  padding: 0 8px 2px;
}
.heading p {
  margin-left: auto;
}
.name {
  font-weight: 500;
}
.name:hover {
  text-decoration: underline;
}
.hit {
  display: flex;
  gap: 0 8px;
  align-items: center;
  min-height: 24px;
  padding: 0 8px;
  border-radius: 6px;
  font-size: 13px;
  outline-offset: -1px;
}
.hit:hover {
  background: var(--hover);
}
.place {
  flex: 0 0 132px;
}
.place::before {
  display: inline-block;
  width: 6px;
  height: 6px;
  margin-right: 4px;
  border-radius: 50%;
  background: var(--kind);
  content: '';
  vertical-align: 1px;
}
.words {
  flex: 1;
  min-width: 0;
}
.rest {
  display: inline-block;
  margin-left: 8px;
  font-size: 12px;
  line-height: 24px;
}
/* One line would end before the match. */
@media (width < 720px) {
  .hit {
    flex-wrap: wrap;
    padding-block: 3px;
  }
  .place {
    flex: 1;
  }
  .words {
    flex-basis: 100%;
    order: 1;
    overflow-wrap: anywhere;
    white-space: normal;
  }
}
</style>
