<script lang="ts">
import type { TurnRange } from '../../../plugin-host/protocol/changes.ts'

/** So that a look at a card and back leads to the same turns. */
let lastRange: TurnRange | undefined
</script>

<script setup lang="ts">
import { t } from '../../locales/changes.ts'
import { useOpenLog } from '../../services/open-log.ts'
import { navigate, route } from '../../services/route.ts'
import ChangesView from './ChangesView.vue'

const sessionId = useOpenLog().entry?.sessionId
const start = lastRange?.sessionId === sessionId ? lastRange : undefined
const keep = (range: TurnRange) => (lastRange = range)
const showCard = (seq: number) => navigate({ log: route.value.log, seq: String(seq) })
</script>

<template>
  <ChangesView v-if="sessionId" :start="start ?? { sessionId }" @range="keep" @card="showCard" />
  <p v-else class="page quiet">{{ t('onlyInDsh') }}</p>
</template>
