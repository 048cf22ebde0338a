<script setup lang="ts">
import { Trash2 } from '@lucide/vue'
import { useEventListener } from '@vueuse/core'
import { computed, shallowRef } from 'vue'
import type { Trashed } from '../../../plugin-host/protocol/trash.ts'
import { formatBytes, formatTime } from '../../locales/formats.ts'
import { t } from '../../locales/trash.ts'
import { callHost } from '../../services/host.ts'
import { notifyFailure } from '../../services/notices.ts'
import FactLine from '../../ui/FactLine.vue'
import ModalDialog from '../../ui/ModalDialog.vue'

const DAY_MS = 24 * 3600 * 1000

const entries = shallowRef<Trashed[] | null>(null)
/** What the user is asked to confirm. */
const purging = shallowRef<Trashed[]>()
const isBusy = shallowRef(false)

/** A conversation that was deleted whole is one row, with its shown attempt first. */
const rows = computed(() => {
  const all = entries.value ?? []
  const ids = new Set(all.map(({ sessionId }) => sessionId))
  const followers = Map.groupBy(all, ({ deletedWith }) =>
    deletedWith && ids.has(deletedWith) ? deletedWith : undefined,
  )
  const withFollowers = (entry: Trashed): Trashed[] => [
    entry,
    ...(followers.get(entry.sessionId) ?? []).flatMap(withFollowers),
  ]
  return (followers.get(undefined) ?? []).map((entry) => ({ entry, members: withFollowers(entry) }))
})

const reload = () => callHost('trash.list', {}).then((listed) => (entries.value = listed), notifyFailure)
useEventListener('focus', () => void reload())
void reload()

async function change(name: 'trash.restore' | 'trash.purge', chosen: Trashed[]) {
  purging.value = undefined
  isBusy.value = true
  await callHost(name, { entryIds: chosen.map(({ entryId }) => entryId) }).catch(notifyFailure)
  await reload()
  isBusy.value = false
}

const sizeOf = (chosen: Trashed[]) => formatBytes(chosen.reduce((sum, { bytes }) => sum + bytes, 0))

function factsOf({ deletedAt, expiresAt, isOldAttempt = false }: Trashed, members: Trashed[]) {
  const subagents = members.reduce((sum, member) => sum + member.subagents, 0)
  return [
    isOldAttempt && t('otherAttempt'),
    formatTime(deletedAt),
    sizeOf(members),
    members.length > 1 && t('otherAttempts', { count: members.length - 1 }),
    subagents > 0 && t('subagents', { count: subagents }),
    t('daysLeft', { count: Math.max(1, Math.round((expiresAt - Date.now()) / DAY_MS)) }),
  ]
}
</script>

<template>
  <section v-if="entries?.length">
    <div class="row">
      <div class="grow">
        <h2 class="section-title">{{ t('trash') }}</h2>
        <p class="quiet">{{ t('trashHint', { size: sizeOf(entries) }) }}</p>
      </div>
      <button class="button small" :disabled="isBusy" @click="purging = entries">{{ t('empty') }}</button>
    </div>
    <ul class="box" :aria-label="t('trash')">
      <li v-for="{ entry, members } in rows" :key="entry.entryId" class="row">
        <div class="grow">
          <p class="one-line">{{ entry.title ?? entry.sessionId }}</p>
          <FactLine :facts="factsOf(entry, members)" />
        </div>
        <button class="button small" :disabled="isBusy" @click="change('trash.restore', members)">
          {{ t('restore') }}
        </button>
        <button class="icon-button" :disabled="isBusy" :title="t('purge')" @click="purging = members">
          <Trash2 />
        </button>
      </li>
    </ul>
    <ModalDialog v-if="purging" :title="t('purgeTitle', { count: purging.length })" @close="purging = undefined">
      <p>{{ t('purgeHint', { size: sizeOf(purging) }) }}</p>
      <template #actions>
        <button class="button" @click="purging = undefined">{{ t('cancel') }}</button>
        <button class="button danger" @click="change('trash.purge', purging)">{{ t('purge') }}</button>
      </template>
    </ModalDialog>
  </section>
</template>

<style scoped>
ul {
  margin-top: 12px;
}
li {
  padding: 8px 14px;
}
</style>
