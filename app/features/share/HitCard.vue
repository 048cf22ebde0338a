<script setup lang="ts">
import { computed } from 'vue'
import type { Hit } from '../../../workers/engine/api/share.ts'
import { t } from '../../locales/share.ts'
import { useShare } from './share.ts'

const props = defineProps<{ hit: Hit }>()

const share = useShare()
const isReadable = computed(() => share.isReadable(props.hit))

function toggle() {
  const { kind, value } = props.hit
  if (kind === 'term') share.choose({ terms: share.options.terms.filter((term) => term !== value) })
  else share.setReadable([props.hit], !isReadable.value)
}
</script>

<template>
  <li class="box" :class="{ readable: isReadable }">
    <div class="row">
      <div class="grow">
        <span v-if="isReadable" class="outcome">{{ t('readable') }}</span>
        <code v-else class="outcome">{{ hit.placeholder }}</code>
        <span class="small-print">{{ t('places', { count: hit.count }) }}</span>
      </div>
      <button class="button small" @click="toggle">
        {{ t(hit.kind === 'term' ? 'removeTerm' : isReadable ? 'maskAgain' : 'unmask') }}
      </button>
    </div>
    <p v-if="!hit.contexts.length" class="context">
      <code
        ><mark>{{ hit.value }}</mark></code
      >
    </p>
    <p v-for="({ turn, before, match, after }, at) in hit.contexts" :key="at" class="context">
      <span v-if="turn" class="small-print">{{ t('turn', { turn }) }}</span>
      <code
        >{{ before }}<mark>{{ match }}</mark
        >{{ after }}</code
      >
    </p>
    <p v-if="!hit.spreads && !isReadable" class="local small-print">
      {{ t('onlyHere') }}
      <button class="link" @click="share.addTerms([hit.value])">{{ t('maskEverywhere') }}</button>
    </p>
  </li>
</template>

<style scoped>
li {
  margin: 6px 0;
  padding: 8px 12px 10px;
}
li.readable {
  border-color: var(--bad);
}
.outcome {
  margin-right: 8px;
  font-size: 12.5px;
}
.readable .outcome {
  color: var(--bad);
}
.local {
  margin-top: 6px;
}
.context {
  margin-top: 6px;
  padding: 4px 8px;
  border-radius: 6px;
  background: var(--surface-quiet);
  color: var(--text-quiet);
  line-height: 1.4;
  overflow-wrap: anywhere;
}
.context span {
  float: right;
  margin-left: 8px;
}
.context code {
  font-size: 12px;
}
mark {
  border-radius: 3px;
  background: light-dark(#fdeecb, #40341a);
  color: light-dark(#7a4600, #f5c876);
}
.readable mark {
  background: var(--bad-fill);
  color: var(--bad);
}
</style>
