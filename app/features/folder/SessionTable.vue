<script setup lang="ts">
import { shallowRef } from 'vue'
import type { SessionRow } from '../../../workers/engine/api/folder.ts'
import { t } from '../../locales/folder.ts'
import { formatBytes, formatTime } from '../../locales/formats.ts'
import { impactText } from '../../locales/refusals.ts'
import { t as common } from '../../locales/shell.ts'
import { useFolder } from './folder.ts'
import { notesOf, titleOf } from './row-notes.ts'

defineProps<{ rows: SessionRow[] }>()
defineEmits<{ explain: [row: SessionRow] }>()

const PAGE = 200

const folder = useFolder()
const limit = shallowRef(PAGE)

function badgesOf(row: SessionRow) {
  const badge = (applies: unknown, tone: string, label: string) => (applies ? [{ tone: `tone-${tone}`, label }] : [])
  if (row.repairedAs && !row.blocksStartup) return badge(true, 'quiet', t('repaired'))
  const badges = [
    ...badge(row.blocksStartup, 'bad', t('blocksStartup')),
    ...badge(row.health === 'unreadable', 'bad', t('unreadable')),
    ...badge(row.health === 'unsupported', 'warn', common('unsupported')),
    ...badge(row.health === 'damaged' && !row.blocksStartup, 'warn', common('damaged')),
    ...badge(row.misplaced, 'warn', t('misplaced')),
    ...badge(row.failsUpgrade, 'warn', t('failsUpgrade')),
    ...badge(row.needsCwd, 'warn', t('needsCwd')),
  ]
  return badges.length ? badges : badge(true, 'good', t('healthy'))
}

const allNotesOf = (row: SessionRow) =>
  row.repairedAs ? [] : [...(row.impact === 'none' ? [] : [impactText(row)]), ...notesOf(row)]

const needsExplaining = (row: SessionRow) => row.health !== 'healthy' || row.needsCwd
</script>

<template>
  <table class="box">
    <thead>
      <tr>
        <th class="session">{{ t('session') }}</th>
        <th>{{ t('health') }}</th>
        <th class="time">{{ t('lastUsed') }}</th>
        <th class="size">{{ t('size') }}</th>
      </tr>
    </thead>
    <tbody>
      <tr v-for="row in rows.slice(0, limit)" :key="row.path">
        <td>
          <button class="title one-line" @click="needsExplaining(row) ? $emit('explain', row) : folder.showLog(row)">
            {{ titleOf(row) }}
          </button>
          <code class="quiet">{{ row.path }}</code>
        </td>
        <td>
          <div class="badges row">
            <span v-for="{ tone, label } in badgesOf(row)" :key="label" class="badge" :class="tone">{{ label }}</span>
          </div>
          <p v-for="note in allNotesOf(row)" :key="note" class="small-print">{{ note }}</p>
        </td>
        <td class="time small-print">{{ formatTime(row.lastTime ?? 0) }}</td>
        <td class="size small-print">{{ formatBytes(row.bytes) }}</td>
      </tr>
    </tbody>
  </table>
  <button v-if="rows.length > limit" class="button more" @click="limit = rows.length">
    {{ t('more', { count: rows.length - limit }) }}
  </button>
</template>

<style scoped>
table {
  width: 100%;
  border-spacing: 0;
  table-layout: fixed;
}
th,
td {
  padding: 10px 16px;
  text-align: left;
  vertical-align: top;
}
th {
  color: var(--text-quiet);
  font-size: 12px;
  font-weight: 500;
}
td {
  border-top: 1px solid var(--line);
}
th.session {
  width: 44%;
}
.time {
  width: 170px;
  white-space: nowrap;
}
.size {
  width: 90px;
  padding-left: 0;
  text-align: right;
}
.title {
  display: block;
  max-width: 100%;
  font-weight: 600;
}
.title:hover {
  color: var(--accent);
}
code {
  display: block;
  font-size: 11.5px;
  line-height: 1.45;
  word-break: break-all;
}
.badges {
  flex-wrap: wrap;
  gap: 4px;
  margin-bottom: 2px;
}
.more {
  justify-self: center;
}
@media (width < 760px) {
  thead,
  .time,
  .size {
    display: none;
  }
  td {
    display: block;
    padding: 10px 14px 6px;
  }
  td + td,
  tr:first-child td {
    border: 0;
  }
  td + td {
    padding: 0 14px 10px;
  }
}
</style>
