<script setup lang="ts">
import { X } from '@lucide/vue'
import { onMounted, reactive, shallowRef, useTemplateRef, watch } from 'vue'
import { splitSearch } from '../../../workers/engine/api/search.ts'
import { t } from '../../locales/edits.ts'
import { t as common } from '../../locales/shell.ts'
import { useStaging } from '../../services/staging.ts'
import { useCardList } from './card-list.ts'

defineEmits<{ close: [] }>()

const staging = useStaging()
const typed = reactive({ find: splitSearch(useCardList().search).terms.join(' '), replacement: '', matchCase: true })
const isBusy = shallowRef(false)
const done = shallowRef<{ count?: number }>()
const field = useTemplateRef<HTMLInputElement>('field')

async function replaceAll() {
  isBusy.value = true
  done.value = { count: await staging.replaceAll({ ...typed }).finally(() => (isBusy.value = false)) }
}

watch(typed, () => (done.value = undefined))
onMounted(() => field.value?.select())
</script>

<template>
  <form
    class="row"
    autocomplete="off"
    :aria-label="t('findReplace')"
    @submit.prevent="replaceAll"
    @keydown.esc="$event.isComposing || $emit('close')"
  >
    <input
      ref="field"
      v-model="typed.find"
      class="field"
      spellcheck="false"
      :placeholder="t('find')"
      :aria-label="t('find')"
    />
    <input
      v-model="typed.replacement"
      class="field"
      spellcheck="false"
      :placeholder="t('replaceWith')"
      :aria-label="t('replaceWith')"
    />
    <button
      type="button"
      class="icon-button"
      :title="t('matchCase')"
      :aria-label="t('matchCase')"
      :aria-pressed="typed.matchCase"
      @click="typed.matchCase = !typed.matchCase"
    >
      Aa
    </button>
    <button class="button small" :disabled="!typed.find || isBusy">{{ t('replaceAll') }}</button>
    <button type="button" class="icon-button" :title="common('close')" @click="$emit('close')"><X /></button>
    <p v-if="done" role="status" class="small-print">
      {{ done.count === undefined ? t('notFound') : t('replaced', { count: done.count }) }}
    </p>
  </form>
</template>

<style scoped>
form {
  flex-wrap: wrap;
  gap: 6px;
}
.field {
  flex: 1 1 140px;
  height: var(--small-control);
  border-color: var(--line);
}
p {
  width: 100%;
}
</style>
