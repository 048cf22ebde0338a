<script setup lang="ts">
import { onKeyStroke } from '@vueuse/core'
import { computed } from 'vue'
import type { PlannedFile } from '../../../plugin-host/checkpoints/types.ts'
import type { Intent } from '../../../plugin-host/protocol/rollback.ts'
import { t } from '../../locales/rollback.ts'
import { t as common } from '../../locales/shell.ts'
import { bridge } from '../../services/host.ts'
import ChoiceSegments from '../../ui/ChoiceSegments.vue'
import PlanFiles from './PlanFiles.vue'
import { countOf, usePreview } from './preview.ts'
import PreviewAlerts from './PreviewAlerts.vue'
import PreviewFacts from './PreviewFacts.vue'
import SheetLayout from '../../ui/SheetLayout.vue'

const dialog = bridge?.dialog
const intent = dialog?.params as Intent

const SCOPES = ['both', 'chat', 'files'] as const

const state = usePreview(intent)
const isResend = intent.kind === 'resend'
const purpose = computed(() => {
  if (intent.kind === 'resend') return intent.content ? 'send' : 'retry'
  return state.preview?.chat?.effect === 'archive' ? 'putAway' : intent.kind
})
const title = computed(() => {
  if (intent.kind !== 'revert-changes') return t(`${purpose.value}Title`)
  const { piece, first, last } = intent
  if (piece) return t(piece.hunk ? 'hunkTitle' : 'fileTitle')
  return t(first !== undefined && first === last ? 'turnTitle' : 'revert-changesTitle')
})
const hasSameFiles = computed(() => intent.kind === 'switch' && state.preview?.plan?.files.length === 0)
const canApply = computed(
  () => !state.isBusy && !state.isBlocked && (state.withChat || state.ticked.length > 0 || hasSameFiles.value),
)
const summary = computed(() => {
  if (!state.files.length) return ''
  const count = countOf(state.ticked)
  if (count) return t('willRestore', { count })
  if (state.ticked.length) return t('onlyGit')
  return undecided.value ? '' : t('filesStay')
})

/** Conflicts and doubts may be far down the list. */
const undecided = computed(() =>
  state.scope === 'chat' ? 0 : countOf(state.files.filter((file) => !file.selected && state.choiceOf(file) === 'keep')),
)

async function apply(files: PlannedFile[]) {
  const applied = await state.apply(files)
  if (applied) dialog?.close(applied)
}

// Closing now would hide the outcome.
onKeyStroke('Escape', (event) => state.isBusy && state.preview && event.preventDefault(), { target: document })
</script>

<template>
  <SheetLayout :title="title" :hint="t(`${purpose}Hint`)" :aria-busy="state.isBusy" @overflow="dialog?.grow">
    <template v-if="intent.kind === 'undo'" #controls>
      <ChoiceSegments
        v-model="state.scope"
        :label="t('scope')"
        :choices="SCOPES"
        :name-of="(scope) => t(`${scope}Scope`)"
        :is-off="(scope) => !state.preview?.plan && scope !== 'chat'"
      />
    </template>

    <PreviewAlerts :state="state" />
    <div v-if="state.preview" class="columns">
      <PlanFiles v-if="state.preview.plan" class="files" :state="state" :plan="state.preview.plan" />
      <PreviewFacts
        class="facts"
        :is-revert="intent.kind === 'revert-changes'"
        :preview="state.preview"
        :with-chat="state.withChat"
        :kept="state.kept"
      />
    </div>
    <p v-else-if="state.isBusy" class="quiet" role="status">{{ t('reading') }}</p>

    <template #actions>
      <p v-if="summary || undecided" class="summary small-print" role="status">
        {{ summary }} <b v-if="undecided">{{ t('undecided', { count: undecided }) }}</b>
      </p>
      <button class="button" :disabled="state.isBusy && Boolean(state.preview)" @click="dialog?.close()">
        {{ common('cancel') }}
      </button>
      <button
        v-if="isResend"
        class="button"
        :disabled="state.isBusy || !state.preview || state.isTurnRunning"
        @click="apply([])"
      >
        {{ t('keepFiles') }}
      </button>
      <button
        v-if="intent.kind === 'switch' && intent.optional"
        class="button"
        :disabled="state.isBusy"
        @click="dialog?.close({})"
      >
        {{ t('keepFiles') }}
      </button>
      <button class="button primary" :disabled="!canApply" @click="apply(state.ticked)">
        {{ t(`${purpose}Confirm`) }}
      </button>
    </template>
  </SheetLayout>
</template>

<style scoped>
.columns {
  display: flex;
  flex-wrap: wrap;
  gap: 24px 28px;
  align-items: start;
}
.files {
  flex: 100 1 480px;
  min-width: 0;
}
.facts {
  flex: 1 1 290px;
  min-width: 0;
}
.summary {
  flex: 1 1 220px;
}
b {
  color: var(--warn);
  font-weight: 500;
}
@media (width < 560px) {
  .segments {
    width: 100%;
  }
  .segments :deep(button) {
    padding: 0 6px;
  }
  .summary {
    flex-basis: 100%;
  }
}
</style>
