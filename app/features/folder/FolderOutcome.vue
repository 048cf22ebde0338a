<script setup lang="ts">
import { computed } from 'vue'
import type { RepairRun, UndoRun } from '../../../workers/engine/api/folder.ts'
import { t } from '../../locales/folder.ts'
import { refusalText } from '../../locales/refusals.ts'
import RepairLosses from '../../ui/RepairLosses.vue'
import { useFolder } from './folder.ts'

const props = defineProps<{ outcome: RepairRun | UndoRun }>()

const folder = useFolder()

const paragraphs = computed((): { text: string; paths?: { path: string; why?: string }[] }[] => {
  const { outcome } = props
  if ('kept' in outcome)
    return [{ text: t('undoneNote') }, { text: t('kept'), paths: outcome.kept.map((path) => ({ path })) }]
  const backups = outcome.done.filter(({ backup }) => backup)
  const written = outcome.done.filter((step) => step.written).length
  const whereToFind = [
    outcome.sessions.some(({ keepsId }) => !keepsId) ? t('whereToFind') : '',
    outcome.sessions.some(({ keepsId }) => keepsId) ? t('whereTheyWere') : '',
  ].join(' ')
  const failures = {
    text: t('failures'),
    paths: outcome.failures.map(({ path, refusal, error }) => ({ path, why: refusal ? refusalText(refusal) : error })),
  }
  if (folder.isReadOnly) {
    const renames = backups.map(({ path, backup = '' }) => ({
      path,
      why: `→ ${backup.slice(backup.lastIndexOf('/') + 1)}`,
    }))
    return [
      // A log that keeps its id takes the original's name, so the renaming comes first.
      { text: t('renameByHand'), paths: renames },
      ...(written ? [{ text: `${t('byHand')} ${whereToFind}` }] : []),
      failures,
    ]
  }
  const canStart = !folder.report?.rows.some(({ blocksStartup }) => blocksStartup)
  return [
    {
      text: `${t('repairedNote', { written, backups: backups.length })} ${canStart ? t('startDsh') : ''} ${whereToFind}`,
    },
    failures,
  ]
})
</script>

<template>
  <div role="status">
    <template v-for="{ text, paths } in paragraphs" :key="text">
      <p v-if="paths?.length !== 0">{{ text }}</p>
      <ul v-if="paths?.length">
        <li v-for="{ path, why } in paths" :key="path">
          <code>{{ path }}</code> <span class="quiet">{{ why }}</span>
        </li>
      </ul>
    </template>
    <div
      v-if="'sessions' in outcome && outcome.sessions.length"
      class="sessions"
      tabindex="0"
      role="group"
      :aria-label="t('newSessions')"
    >
      <section v-for="{ path, title, findings, restored } in outcome.sessions" :key="path">
        <strong>{{ title || path }}</strong>
        <RepairLosses :findings="findings" :restored="restored" />
      </section>
    </div>
  </div>
</template>

<style scoped>
section {
  margin-top: 6px;
}
/* The steps to do by hand are never cut short. */
.sessions {
  max-height: 240px;
  padding: 0 10px 6px;
  border: 1px solid var(--line);
  border-radius: 8px;
  overflow-y: auto;
}
.sessions,
ul {
  margin: 4px 0;
  font-size: 13px;
  overflow-wrap: anywhere;
}
ul {
  padding-left: 20px;
}
</style>
