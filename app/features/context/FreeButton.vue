<script setup lang="ts">
import { Shrink } from '@lucide/vue'
import { computed } from 'vue'
import { t } from '../../locales/context.ts'
import { formatEstimate } from '../../locales/formats.ts'
import { useOpenLog } from '../../services/open-log.ts'
import { navigate } from '../../services/route.ts'
import { useStaging } from '../../services/staging.ts'
import { totalOf, useProposal } from './proposal.ts'

/** No model takes a larger context, and reading one unasked would hold up the user's search and edits. */
const MOST_TOKENS_READ_UNASKED = 2_000_000

const [log, staging] = [useOpenLog(), useStaging()]
const proposal = useProposal(
  (hasOne) => totalOf(log.summary?.tokens) <= MOST_TOKENS_READ_UNASKED && !(hasOne && log.isGrowing),
)
const saving = computed(() => proposal.effect.savedTokens && formatEstimate(proposal.effect.savedTokens))
</script>

<template>
  <button
    class="button small"
    :title="saving ? t('saves', { tokens: saving }) : t('freeHint')"
    :disabled="!staging.isReady"
    @click="navigate({ log: log.entry?.id, screen: 'context' })"
  >
    <Shrink /><span class="words">{{ t('free') }}</span
    ><span class="brief">{{ t('freeBrief') }}</span>
    <span v-if="saving" class="quiet">{{ saving }}</span>
  </button>
</template>

<style scoped>
/* The toolbar is one row, so the button says only as much as there is room for. */
.lucide,
.brief {
  display: none;
}
@media (width < 1120px) {
  .words:has(~ .quiet) {
    display: none;
  }
  .brief:has(~ .quiet) {
    display: inline;
  }
}
@media (width < 720px) {
  .lucide {
    display: block;
  }
  .button.small .brief {
    display: none;
  }
  /* Screen readers still need the words. */
  .button.small .words {
    display: block;
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
  }
}
</style>
