<script setup lang="ts">
import { MessageSquare, Trash2, Wrench } from '@lucide/vue'
import { computed } from 'vue'
import type { LogFile } from '../../../plugin-host/protocol/logs.ts'
import { formatBytes, formatTime } from '../../locales/formats.ts'
import { t as libraryText } from '../../locales/library.ts'
import { impactText, refusalText } from '../../locales/refusals.ts'
import { t } from '../../locales/sessions.ts'
import { t as trashText } from '../../locales/trash.ts'
import { useDshImport } from '../../services/dsh-import.ts'
import { entryOfLog } from '../../services/dsh-logs.ts'
import { bridge, surroundings } from '../../services/host.ts'
import { useLibrary } from '../../services/library.ts'
import { hrefOf } from '../../services/route.ts'
import FactLine from '../../ui/FactLine.vue'
import HealthBadge from '../../ui/HealthBadge.vue'
import { shownEnding, type Verdict } from './survey.ts'

const props = defineProps<{ log: LogFile; verdict?: Verdict; isSelectable?: boolean; isSelected?: boolean }>()
defineEmits<{ select: [asRange: boolean]; delete: [] }>()

const library = useLibrary()
const importing = useDshImport()
const entry = computed(() => entryOfLog(props.log))
const isDamaged = computed(() => props.verdict?.health === 'damaged')
const isCurrent = computed(
  () => props.log.sessionId !== undefined && props.log.sessionId === surroundings.value?.sessionId,
)
/** Elsewhere, the user chooses one in the report. */
const workspace = computed(() => importing.workspaceAt(props.verdict?.cwd))
const canOpen = computed(
  () =>
    (props.verdict?.health === 'healthy' || props.verdict?.impact === 'continue') &&
    props.verdict.turns &&
    !props.verdict.isSubagent &&
    !isCurrent.value,
)

const name = computed(() => {
  const { refusal, title, turns } = props.verdict ?? {}
  return (!refusal && (title || (turns === 0 && !isDamaged.value && t('empty')))) || props.log.place[1]
})

const ending = computed(() => shownEnding(props.log, props.verdict))

const details = computed(() => {
  const { cwd, turns } = props.verdict ?? {}
  const { place, bytes, modifiedAt } = props.log
  return [
    cwd ?? place[0],
    turns !== undefined && libraryText('turns', { count: turns }),
    formatBytes(bytes),
    formatTime(modifiedAt),
  ]
})
const trouble = computed(() => {
  const { refusal, impact, error } = props.verdict ?? {}
  if (error && impact === 'continue') return error
  return refusal
    ? refusalText(refusal)
    : isDamaged.value && impact && impactText({ impact, release: props.verdict?.release })
})
const marks = computed(() => {
  const applies = {
    current: isCurrent.value,
    archived: props.log.archived,
    subagent: props.verdict?.isSubagent,
    notLoaded: !props.log.sessionId,
  }
  return (['current', 'archived', 'subagent', 'notLoaded'] as const).filter((mark) => applies[mark])
})

async function openInChat(sessionId: string) {
  await bridge?.openSession(sessionId)
}
</script>

<template>
  <li class="row" :class="{ selected: isSelected }">
    <label v-if="isSelectable" class="tick">
      <input
        type="checkbox"
        :checked="isSelected"
        :disabled="log.running"
        :aria-label="trashText('select', { title: name })"
        @click="$emit('select', $event.shiftKey)"
      />
    </label>
    <div class="about grow">
      <div class="row">
        <span v-if="verdict?.refusal" class="name one-line">{{ name }}</span>
        <a
          v-else
          class="name one-line"
          :href="hrefOf({ log: entry.id, screen: isDamaged ? 'report' : undefined })"
          @click="library.link(entry)"
        >
          {{ name }}
        </a>
        <span v-for="mark in marks" :key="mark" class="badge tone-quiet">{{ t(mark) }}</span>
        <span v-if="verdict?.lastPrompt !== verdict?.title" class="quiet one-line grow">{{ verdict?.lastPrompt }}</span>
      </div>
      <FactLine :facts="details" />
      <p v-if="trouble" class="small-print trouble">{{ trouble }}</p>
    </div>
    <button
      v-if="verdict?.isRepairable && workspace"
      class="button small"
      :disabled="Boolean(importing.working)"
      @click="importing.openAsSession(entry, workspace.id, verdict?.title)"
    >
      <Wrench />{{ t(importing.working?.logId === entry.id ? 'working' : 'repairAndOpen') }}
    </button>
    <button
      v-else-if="canOpen && log.sessionId"
      class="icon-button"
      :title="t('open')"
      @click="openInChat(log.sessionId)"
    >
      <MessageSquare />
    </button>
    <span v-if="ending" class="badge" :class="ending === 'stuck' ? 'tone-bad' : 'tone-warn'">{{ t(ending) }}</span>
    <span v-if="verdict?.refusal" class="badge tone-bad">{{ t('unreadable') }}</span>
    <HealthBadge
      v-else-if="!ending || (isDamaged && (ending !== 'stuck' || verdict?.impact !== 'continue'))"
      :health="verdict?.health ?? 'unchecked'"
    />
    <button
      v-if="isSelectable"
      class="icon-button"
      :disabled="log.running"
      :title="trashText(log.running ? 'running' : 'delete')"
      @click="$emit('delete')"
    >
      <Trash2 />
    </button>
  </li>
</template>

<style scoped>
li {
  position: relative;
  flex-wrap: wrap;
  padding: 10px 16px;
}
li:has(a):hover {
  background: var(--surface-quiet);
}
li.row.selected {
  background: var(--accent-fill);
}
/* It lies above the row's link, and is wide, so that a near miss does not open the log. */
.tick {
  z-index: 1;
  display: grid;
  place-items: center;
  align-self: stretch;
  margin: -10px -4px -10px -16px;
  padding: 0 8px 0 14px;
}
.about {
  flex-basis: 260px;
  overflow-wrap: anywhere;
}
.name {
  font-weight: 500;
}
/* The whole row opens the log. */
a::after {
  position: absolute;
  content: '';
  inset: 0;
}
button {
  position: relative;
}
.trouble {
  color: var(--bad);
}
</style>
