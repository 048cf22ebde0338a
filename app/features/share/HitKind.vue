<script setup lang="ts">
import { computed, shallowRef } from 'vue'
import type { Hit, SecretKind } from '../../../workers/engine/api/share.ts'
import { t } from '../../locales/share.ts'
import HitCard from './HitCard.vue'
import { useShare } from './share.ts'

const props = defineProps<{ kind: SecretKind; hits: Hit[] }>()

const FIRST = 8
const MORE = 100

const share = useShare()
const limit = shallowRef(FIRST)
const isAllReadable = computed(() => props.hits.every(share.isReadable))
</script>

<template>
  <div class="kind" role="group" :aria-label="t(`kind-${kind}`)">
    <div class="row">
      <h4 class="grow">
        {{ t(`kind-${kind}`) }} <span class="quiet">{{ hits.length }}</span>
      </h4>
      <button v-if="kind !== 'term' && hits.length > 1" class="link" @click="share.setReadable(hits, !isAllReadable)">
        {{ t(isAllReadable ? 'maskAll' : 'unmaskAll') }}
      </button>
    </div>
    <ul>
      <HitCard v-for="hit in hits.slice(0, limit)" :key="hit.placeholder" :hit="hit" />
    </ul>
    <button v-if="hits.length > limit" class="link" @click="limit += MORE">
      {{ t('moreHits', { count: Math.min(MORE, hits.length - limit) }) }}
    </button>
  </div>
</template>

<style scoped>
.kind {
  margin-top: 12px;
}
h4 {
  margin: 0;
  font-size: 12.5px;
  font-weight: 600;
}
h4 span {
  margin-left: 4px;
  font-weight: 400;
}
.link {
  min-height: 24px;
  font-size: 12.5px;
}
ul {
  margin: 0;
  padding: 0;
  list-style: none;
}
</style>
