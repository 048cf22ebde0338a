<script setup lang="ts">
import { MessageSquare, Wrench } from '@lucide/vue'
import { computed } from 'vue'
import type { LogFile } from '../../../plugin-host/protocol/logs.ts'
import { formatBytes, formatTime } from '../../locales/formats.ts'
import { t as libraryText } from '../../locales/library.ts'
import { impactText, refusalText } from '../../locales/refusals.ts'
import { t } from '../../locales/sessions.ts'
import { useDshImport } from '../../services/dsh-import.ts'
import { entryOfLog } from '../../services/dsh-logs.ts'
import { bridge, callHost, surroundings } from '../../services/host.ts'
import { useLibrary } from '../../services/library.ts'
import { hrefOf } from '../../services/route.ts'
import FactLine from '../../ui/FactLine.vue'
import HealthBadge from '../../ui/HealthBadge.vue'
import type { Verdict } from './survey.ts'

const props = defineProps<{ log: LogFile; verdict?: Verdict }>()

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
  () => props.verdict?.health === 'healthy' && props.verdict.turns && !props.verdict.isSubagent && !isCurrent.value,
)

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
  const { refusal, impact } = props.verdict ?? {}
  return refusal ? refusalText(refusal) : isDamaged.value && impact && impactText(impact)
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
  await callHost('attempts.visit', { sessionId })
  await bridge?.openSession(sessionId)
}
</script>

<template>
  <li class="row">
    <div class="about grow">
      <div class="row">
        <span v-if="verdict?.refusal" class="name one-line">{{ log.place[1] }}</span>
        <a
          v-else
          class="name one-line"
          :href="hrefOf({ log: entry.id, screen: isDamaged ? 'report' : undefined })"
          @click="library.link(entry)"
        >
          {{ verdict?.title || (verdict?.turns === 0 && !isDamaged ? t('empty') : log.place[1]) }}
        </a>
        <span v-for="mark in marks" :key="mark" class="badge tone-quiet">{{ t(mark) }}</span>
        <span v-if="verdict?.lastPrompt !== verdict?.title" class="quiet one-line grow">{{ verdict?.lastPrompt }}</span>
      </div>
      <FactLine :facts="details" />
      <p v-if="trouble" class="small-print trouble">{{ trouble }}</p>
    </div>
    <button
      v-if="isDamaged && workspace"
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
    <span v-if="verdict?.refusal" class="badge tone-bad">{{ t('unreadable') }}</span>
    <HealthBadge v-else :health="verdict?.health ?? 'unchecked'" />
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
