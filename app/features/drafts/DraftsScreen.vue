<script setup lang="ts">
import { ArrowDown, ArrowUp, Copy, Plus, Trash2 } from '@lucide/vue'
import { useEventListener, useFileDialog } from '@vueuse/core'
import { computed, nextTick, ref, shallowRef, useTemplateRef } from 'vue'
import type { DraftTurn } from '../../../workers/engine/api/edits.ts'
import { t } from '../../locales/drafts.ts'
import { download } from '../../services/download.ts'
import { type Draft, EMPTY_TURN, useDrafts } from '../../services/drafts.ts'
import { notify } from '../../services/notices.ts'
import { fileOfDrafts, readDrafts } from './draft-file.ts'
import DraftEditor from './DraftEditor.vue'
import DraftList from './DraftList.vue'
import InjectBar from './InjectBar.vue'

const store = useDrafts()
const ticked = ref<string[]>([])
/** Restore brings them back one by one, the latest first. */
const deleted = shallowRef<{ turn: DraftTurn; at: number }[]>([])
const at = computed(() =>
  Math.max(
    store.drafts.findIndex(({ id }) => id === store.openId),
    0,
  ),
)
const open = computed(() => store.drafts[at.value])
const tickedTurns = computed(() => store.drafts.filter(({ id }) => ticked.value.includes(id)).map(({ turn }) => turn))

const editor = useTemplateRef<{ focus(): void }>('editor')

async function begin() {
  await store.add([EMPTY_TURN])
  await nextTick()
  editor.value?.focus()
}

function remove({ id, turn }: Draft) {
  deleted.value = [...deleted.value, { turn, at: at.value }]
  store.openId = (store.drafts[at.value + 1] ?? store.drafts[at.value - 1])?.id
  store.remove(id)
}

async function restore() {
  const latest = deleted.value.at(-1)
  deleted.value = deleted.value.slice(0, -1)
  if (latest) await store.add([latest.turn], latest.at)
}

function move({ id }: Draft, step: number) {
  store.openId = id
  store.move(at.value, at.value + step)
}

const exportDrafts = () =>
  download(
    fileOfDrafts(tickedTurns.value.length ? tickedTurns.value : store.drafts.map(({ turn }) => turn)),
    'drafts.json',
  )

async function importFiles(files: File[]) {
  for (const file of files) {
    const read = await readDrafts(file)
    if ('drafts' in read) await store.add(read.drafts)
    else notify({ tone: 'error', title: () => t('cannotImport', { name: file.name }), detail: read.refusal })
  }
}

useEventListener(
  'drop',
  (event) => {
    const files = [...(event.dataTransfer?.files ?? [])]
    if (!files.length || !files.every(({ name }) => name.endsWith('.json'))) return
    event.preventDefault()
    void importFiles(files)
  },
  { capture: true },
)

const picker = useFileDialog({ accept: '.json,application/json', reset: true })
picker.onChange((files) => void importFiles(Array.from(files ?? [])))
</script>

<template>
  <div class="screen">
    <div class="panes">
      <div class="shelf">
        <div class="tools row">
          <button class="button small" @click="begin"><Plus /> {{ t('new') }}</button>
          <span class="grow" />
          <button class="link" @click="picker.open()">{{ t('import') }}</button>
          <button v-if="open" class="link" @click="exportDrafts">{{ t('export') }}</button>
        </div>
        <DraftList v-model="ticked" :open-id="open?.id" />
        <p v-if="deleted.length" class="tools row" role="status">
          <span class="grow quiet">{{ t('deleted', { count: deleted.length }) }}</span>
          <button class="link" @click="restore">{{ t('restore') }}</button>
        </p>
      </div>
      <div class="desk">
        <div v-if="open" class="sheet">
          <div class="moves row">
            <button class="icon-button" data-repeats :title="t('up')" :disabled="at === 0" @click="move(open, -1)">
              <ArrowUp />
            </button>
            <button
              class="icon-button"
              data-repeats
              :title="t('down')"
              :disabled="at === store.drafts.length - 1"
              @click="move(open, 1)"
            >
              <ArrowDown />
            </button>
            <button class="icon-button" :title="t('duplicate')" @click="store.add([open.turn], at + 1)">
              <Copy />
            </button>
            <button class="icon-button" :title="t('delete')" @click="remove(open)"><Trash2 /></button>
          </div>
          <DraftEditor ref="editor" :key="open.id" :turn="open.turn" @change="store.change(open.id, $event)" />
        </div>
        <p v-else class="about quiet">{{ t('about') }}</p>
      </div>
    </div>
    <InjectBar v-if="open" :turns="tickedTurns.length ? tickedTurns : [open.turn]" />
  </div>
</template>

<style scoped>
.screen,
.shelf {
  display: flex;
  flex-direction: column;
}
.screen {
  height: 100%;
  min-height: 240px;
}
.panes {
  display: flex;
  flex: 1;
  min-height: 0;
}
.shelf {
  flex: none;
  width: 280px;
  border-right: 1px solid var(--line);
  background: var(--surface-quiet);
}
.tools {
  gap: 14px;
  padding: 8px 12px;
}
.desk {
  flex: 1;
  min-width: 0;
  overflow-y: auto;
  container-type: size;
}
.sheet {
  max-width: 800px;
  margin: auto;
  padding: 8px 20px 24px;
}
.moves {
  gap: 2px;
  justify-content: end;
}
.about {
  max-width: 420px;
  margin: auto;
  padding: 24cqh 24px 0;
  text-align: center;
}
@media (width < 720px) {
  .panes {
    flex-direction: column;
  }
  .shelf {
    width: auto;
    max-height: 30%;
    border-right: 0;
    border-bottom: 1px solid var(--line);
  }
}
</style>
