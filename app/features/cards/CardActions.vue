<script setup lang="ts">
import { Eye, EyeOff, FilePlus, RotateCcw, Scissors } from '@lucide/vue'
import { computed, onMounted } from 'vue'
import { keyOf } from '../../../workers/engine/api/edits.ts'
import type { Card } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/edits.ts'
import { useStaging } from '../../services/staging.ts'
import { useCardEdits } from './card-edits.ts'
import { TRIMMED_FROM_CHARACTERS } from '../../../workers/engine/api/trim.ts'

const props = defineProps<{ card: Card }>()

const [staging, edits] = [useStaging(), useCardEdits()]
const edit = computed(() => edits.editOf(props.card))
const isLong = computed(() => (edits.changeOf(props.card) ?? props.card).tokens * 4 > TRIMMED_FROM_CHARACTERS)

onMounted(staging.warmUp)
</script>

<template>
  <div class="actions row">
    <template v-if="edits.canEdit(card)">
      <button v-if="edit" class="button small" @click="staging.reset(keyOf(card))">
        <RotateCcw /> {{ t('reset') }}
      </button>
      <button v-if="isLong" class="button small" @click="edits.trim([card])"><Scissors /> {{ t('trim') }}</button>
    </template>
    <button v-if="edits.canEdit(card)" class="button small" @click="edits.toggleExcluded([card])">
      <component :is="edit?.excluded ? Eye : EyeOff" /> {{ t(edit?.excluded ? 'include' : 'exclude') }}
    </button>
    <button class="icon-button" :title="t('toDraft')" @click="edits.makeDraft(card)"><FilePlus /></button>
  </div>
</template>

<style scoped>
.actions {
  gap: 4px;
}
</style>
