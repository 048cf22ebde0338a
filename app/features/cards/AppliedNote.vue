<script setup lang="ts">
import { Check, X } from '@lucide/vue'
import { t } from '../../locales/edits.ts'
import { t as common } from '../../locales/shell.ts'
import { type Result, useApply } from '../../services/apply.ts'
import { download } from '../../services/download.ts'
import { navigate } from '../../services/route.ts'

defineProps<{ result: Result }>()

const WORDS = { 'in-place': 'appliedInPlace', injected: 'appliedInjected', 'new-log': 'appliedNewLog' } as const

const applier = useApply()
</script>

<template>
  <div class="note row">
    <p class="row" role="status"><Check /> {{ t(WORDS[result.way]) }}</p>
    <div class="buttons row" :inert="applier.isBusy">
      <template v-if="result.way === 'new-log'">
        <button class="button small" @click="navigate({ log: result.originalId })">{{ t('original') }}</button>
        <button class="button small" @click="download(result.written.file, result.written.path[2])">
          {{ t('download') }}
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
  </div>
</template>

<style scoped>
.note {
  flex-wrap: wrap;
  gap: 4px 16px;
  padding: 6px 10px 6px 20px;
  border-top: 1px solid var(--line);
  background: var(--good-fill);
  font-size: 13px;
}
p {
  flex: 1 1 280px;
}
p .lucide {
  color: var(--good);
}
.buttons {
  margin-left: auto;
}
</style>
