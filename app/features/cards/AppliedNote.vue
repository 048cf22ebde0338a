<script setup lang="ts">
import { Check, X } from '@lucide/vue'
import { defineAsyncComponent, shallowRef } from 'vue'
import type { WrittenLog } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/edits.ts'
import { formatEstimate } from '../../locales/formats.ts'
import { t as common } from '../../locales/shell.ts'
import { type Result, useApply } from '../../services/apply.ts'
import { download } from '../../services/download.ts'
import { useOpenLog } from '../../services/open-log.ts'
import { navigate } from '../../services/route.ts'

defineProps<{ result: Result }>()

const WORDS = { 'in-place': 'appliedInPlace', injected: 'appliedInjected', 'new-log': 'appliedNewLog' } as const

const wordsOf = (result: Result) =>
  result.way === 'freed' ? t('appliedFreed', { tokens: formatEstimate(result.tokens) }) : t(WORDS[result.way])

const PlacementDialog = defineAsyncComponent(() => import('./PlacementDialog.vue'))

const [log, applier] = [useOpenLog(), useApply()]
const downloaded = shallowRef<WrittenLog>()
const showsPlace = shallowRef(false)

/** Someone else's log goes out through the report, which asks for its folder and makes it read-only. */
function save(written: WrittenLog) {
  if (log.entry?.imported) {
    navigate({ log: log.entry.id, screen: 'report' })
    return
  }
  download(written.file, written.path[2])
  downloaded.value = written
}
</script>

<template>
  <div class="note row">
    <p class="row" role="status"><Check /> {{ wordsOf(result) }}</p>
    <div class="buttons row" :inert="applier.isBusy">
      <template v-if="result.way === 'new-log'">
        <button class="button small" @click="navigate({ log: result.originalId })">{{ t('original') }}</button>
        <button class="button small" @click="save(result.written)">
          {{ t('download') }}
        </button>
        <button v-if="downloaded === result.written" class="button small primary" @click="showsPlace = true">
          {{ t('whereItGoes') }}
        </button>
      </template>
      <button v-else-if="result.applied.entryId" class="button small" @click="applier.revert(result.applied)">
        {{ t('revert') }}
      </button>
      <button v-if="result.way === 'in-place'" class="button small" @click="applier.branchWithoutOldText(result)">
        {{ t('branchWithout') }}
      </button>
      <button class="icon-button" :title="common('dismiss')" @click="applier.dismiss()"><X /></button>
    </div>
    <PlacementDialog v-if="showsPlace && downloaded" :path="downloaded.path" @close="showsPlace = false" />
  </div>
</template>

<style scoped>
.note {
  flex-wrap: wrap;
  gap: 4px 16px;
  padding: 4px 6px 4px 12px;
  border-top: 1px solid var(--line);
  background: var(--good-fill);
}
p {
  flex: 1 1 280px;
}
p .lucide {
  color: var(--good);
}
.buttons {
  flex-wrap: wrap;
  justify-content: end;
  margin-left: auto;
}
</style>
