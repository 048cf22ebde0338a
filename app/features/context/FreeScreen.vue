<script setup lang="ts">
import { editsOf } from '../../../workers/engine/api/context.ts'
import { t } from '../../locales/context.ts'
import { useOpenLog } from '../../services/open-log.ts'
import { navigate } from '../../services/route.ts'
import { useStaging } from '../../services/staging.ts'
import FreePanel from './FreePanel.vue'
import { useProposal } from './proposal.ts'

const [log, staging, proposal] = [useOpenLog(), useStaging(), useProposal()]
const toCards = () => navigate({ log: log.entry?.id })

function stage() {
  const edits = editsOf(proposal.ticked)
  toCards()
  return staging.inTurn(() => staging.stage(edits))
}
</script>

<template>
  <FreePanel @cancel="toCards" @freed="toCards">
    <template #actions>
      <button class="button" :title="t('stageHint')" :disabled="!proposal.ticked.length" @click="stage">
        {{ t('stage') }}
      </button>
    </template>
  </FreePanel>
</template>
