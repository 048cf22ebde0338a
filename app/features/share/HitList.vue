<script setup lang="ts">
import { computed } from 'vue'
import { type Hit, SECRET_KINDS } from '../../../workers/engine/api/share.ts'
import { t } from '../../locales/share.ts'
import HitKind from './HitKind.vue'
import { useShare } from './share.ts'

const props = defineProps<{ hits: Hit[] }>()

const share = useShare()

function groupOf(isSure: boolean) {
  const hits = props.hits.filter((hit) => hit.isSure === isSure)
  const kinds = SECRET_KINDS.map((kind) => ({ kind, hits: hits.filter((hit) => hit.kind === kind) }))
  return { masked: hits.filter((hit) => !share.isReadable(hit)).length, kinds: kinds.filter(({ hits }) => hits.length) }
}

const sure = computed(() => groupOf(true))
const doubtful = computed(() => groupOf(false))
</script>

<template>
  <section :aria-label="t('hits')">
    <h3>
      {{ t('hits') }} <span class="quiet">{{ sure.masked }}</span>
    </h3>
    <form class="row" @submit.prevent="share.confirmTyped">
      <input
        v-model="share.typed"
        class="field"
        autocomplete="off"
        spellcheck="false"
        :placeholder="t('term')"
        :aria-label="t('term')"
      />
      <button class="button">{{ t('addTerm') }}</button>
    </form>
    <p v-if="!hits.length" class="small-print">{{ t('noHits') }}</p>
    <HitKind v-for="kind in sure.kinds" :key="kind.kind" v-bind="kind" />
  </section>
  <section v-if="doubtful.kinds.length" :aria-label="t('doubtful')">
    <h3>
      {{ t('doubtful') }} <span class="quiet">{{ doubtful.masked }}</span>
    </h3>
    <p class="small-print">{{ t('doubtfulHint') }}</p>
    <HitKind v-for="kind in doubtful.kinds" :key="kind.kind" v-bind="kind" />
  </section>
</template>

<style scoped>
h3 span {
  margin-left: 4px;
  font-weight: 400;
}
form {
  margin: 8px 0;
}
</style>
