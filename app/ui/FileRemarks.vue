<script setup lang="ts">
// What a diff's lines do not show of a change to a file.
import { computed } from 'vue'
import { formatBytes } from '../locales/formats.ts'
import { t } from '../locales/rollback.ts'

type Side = { type: 'file' | 'link' | 'folder' | 'carried'; mode: number; size: number } | null

const props = defineProps<{ from: Side; to: Side; omitted?: 'binary' | 'too-large' | 'deferred' }>()

const remarks = computed(() => {
  const { from, to, omitted } = props
  const sides = [from, to].filter((side) => side !== null)
  const isSameType = from?.type === to?.type
  return [
    from && to && !isSameType && t('typeChange', { from: t(from.type), to: t(to.type) }),
    from &&
      to &&
      isSameType &&
      from.mode !== to.mode &&
      t('mode', { from: from.mode.toString(8), to: to.mode.toString(8) }),
    sides.length > 0 && sides.every(({ type }) => type === 'link') && t('isLink'),
    omitted && `${t(`${omitted}Diff`)} ${sides.map(({ size }) => formatBytes(size)).join(' → ')}`,
  ].filter(Boolean)
})
</script>

<template>
  <p v-if="remarks.length" class="remarks small-print">{{ remarks.join(' ') }}</p>
</template>

<style scoped>
.remarks {
  padding: 6px 14px;
  border-top: 1px solid var(--line);
}
</style>
