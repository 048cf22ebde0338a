<script setup lang="ts">
import { Info, TriangleAlert } from '@lucide/vue'
import { computed, useTemplateRef, watch } from 'vue'
import type { Warning } from '../../../plugin-host/checkpoints/types.ts'
import { inLanguage } from '../../locales/i18n.ts'
import { t } from '../../locales/rollback.ts'
import type { PreviewState } from './preview.ts'

const props = defineProps<{ state: PreviewState }>()

const warningText = (warning: Warning) =>
  warning.code === 'head-moved' ? t('head-moved', { from: warning.from, to: warning.to }) : t(warning.code)

const alerts = computed(() => {
  const { preview, failure, isRenewed, isBlocked, scope } = props.state
  const blockers = (isBlocked && preview?.blockers.map(({ kind, name }) => t(`${kind}Runs`, { name }))) || []
  const warnings = (scope !== 'chat' && preview?.plan?.warnings.map(warningText)) || []
  return [
    ...(blockers.length ? [{ tone: 'bad', text: [...new Set(blockers), t('blocked')].join(' '), again: true }] : []),
    ...(failure && !blockers.length ? [{ tone: 'bad', text: failure, again: !preview }] : []),
    ...(isRenewed ? [{ tone: 'warn', text: t('renewed'), again: false }] : []),
    ...(preview?.noFiles
      ? [{ tone: 'quiet', text: `${t('noFiles')} ${inLanguage(preview.noFiles)}`, again: false }]
      : []),
    ...(preview?.swapsAttempts && scope !== 'chat' ? [{ tone: 'quiet', text: t('swapsAttempts'), again: false }] : []),
    ...[...new Set(warnings)].map((text) => ({ tone: 'warn', text, again: false })),
  ]
})

// Roll back may have been refused while the list was scrolled far down.
const shown = useTemplateRef<HTMLElement[]>('shown')
watch(
  () => props.state.isBusy,
  (isBusy) => !isBusy && shown.value?.[0]?.scrollIntoView({ block: 'end' }),
  { flush: 'post' },
)
</script>

<template>
  <div
    v-for="{ tone, text, again } in alerts"
    :key="text"
    ref="shown"
    class="alert row"
    :class="`tone-${tone}`"
    role="alert"
  >
    <component :is="tone === 'quiet' ? Info : TriangleAlert" />
    <p>{{ text }}</p>
    <button v-if="again" class="button small" @click="state.reload()">{{ t('checkAgain') }}</button>
  </div>
</template>

<style scoped>
.alert {
  flex-wrap: wrap;
  margin-bottom: 14px;
  padding: 10px 14px;
  border-radius: 10px;
  background: var(--tone-fill);
}
.lucide {
  color: var(--tone);
}
p {
  flex: 1 1 200px;
}
</style>
