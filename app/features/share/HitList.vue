<script setup lang="ts">
import { computed, shallowRef } from 'vue'
import type { Hit } from '../../../workers/engine/api/share.ts'
import { t } from '../../locales/share.ts'
import { useShare } from './share.ts'

const props = defineProps<{ hits: Hit[] }>()

const PAGE = 100

const share = useShare()
const term = shallowRef('')
const limit = shallowRef(PAGE)
const isPath = ({ kind }: Hit) => kind === 'home' || kind === 'workspace'
const shown = computed(() => props.hits.toSorted((a, b) => Number(isPath(a)) - Number(isPath(b))).slice(0, limit.value))
const { isReadable } = share

function addTerm() {
  const { terms } = share.options
  const added = term.value.trim()
  if (added && !terms.includes(added)) share.choose({ terms: [added, ...terms] })
  term.value = ''
}

function toggle(hit: Hit) {
  const { terms, unmasked } = share.options
  const isOther = (value: string) => value !== hit.value
  if (hit.kind === 'term') share.choose({ terms: terms.filter(isOther) })
  else share.choose({ unmasked: isReadable(hit) ? unmasked.filter(isOther) : [...unmasked, hit.value] })
}
</script>

<template>
  <section>
    <h3>
      {{ t('hits') }} <span class="quiet">{{ hits.filter((hit) => !isReadable(hit)).length }}</span>
    </h3>
    <form class="row" @submit.prevent="addTerm">
      <input
        v-model="term"
        class="field"
        autocomplete="off"
        spellcheck="false"
        :placeholder="t('term')"
        :aria-label="t('term')"
      />
      <button class="button">{{ t('addTerm') }}</button>
    </form>
    <p v-if="!hits.length" class="small-print">{{ t('noHits') }}</p>
    <ul :aria-label="t('hits')">
      <li v-for="hit in shown" :key="`${hit.kind} ${hit.value}`" class="box" :class="{ readable: isReadable(hit) }">
        <div class="row">
          <div class="grow">
            <strong>{{ t(`kind-${hit.kind}`) }}</strong>
            <span class="small-print">{{ t('places', { count: hit.count }) }}</span>
            <div v-if="isReadable(hit)" class="outcome">{{ t('readable') }}</div>
            <code v-else class="outcome">{{ hit.placeholder }}</code>
          </div>
          <button class="button small" @click="toggle(hit)">
            {{ t(hit.kind === 'term' ? 'removeTerm' : isReadable(hit) ? 'maskAgain' : 'unmask') }}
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
      </li>
    </ul>
    <button v-if="hits.length > limit" class="link" @click="limit += PAGE">
      {{ t('moreHits', { count: Math.min(PAGE, hits.length - limit) }) }}
    </button>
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
ul {
  padding: 0;
  list-style: none;
}
li {
  margin: 8px 0;
  padding: 8px 12px 10px;
}
li.readable {
  border-color: var(--bad);
}
strong {
  margin-right: 8px;
}
.outcome {
  display: block;
  color: var(--text-quiet);
  font-size: 12px;
  line-height: 18px;
}
.readable .outcome {
  color: var(--bad);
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
