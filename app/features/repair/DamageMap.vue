<script setup lang="ts">
import { computed } from 'vue'
import { fill } from '../../../workers/engine/api/texts.ts'
import { findingText } from '../../locales/findings.ts'
import { formatBytes } from '../../locales/formats.ts'
import { t } from '../../locales/repair.ts'
import { type FindingGroup, SEVERITY_TONES } from './finding-groups.ts'

const props = defineProps<{ groups: FindingGroup[]; fileBytes: number }>()

/** Pins closer than this share of the width would cover each other on a phone. */
const PIN_GAP = 0.075
const PIN_ROW_PX = 26

const share = (byte: number) => Math.min(byte / (props.fileBytes || 1), 1)

const marks = computed(() =>
  props.groups.flatMap(({ severity, findings }) =>
    findings.map(({ byte, endByte }) => ({
      tone: SEVERITY_TONES[severity],
      style: { left: `min(${share(byte) * 100}%, 100% - 4px)`, width: `${(share(endByte) - share(byte)) * 100}%` },
    })),
  ),
)

/** One pin for the first finding of each group, stacked where they would meet. */
const pins = computed(() => {
  const rowEnds: number[] = []
  return props.groups
    .flatMap(({ findings: [first], ...group }) =>
      first ? { ...group, first, at: share((first.byte + first.endByte) / 2) } : [],
    )
    .sort((a, b) => a.at - b.at)
    .map((pin) => {
      const free = rowEnds.findIndex((end) => pin.at - end >= PIN_GAP)
      const row = free < 0 ? rowEnds.length : free
      rowEnds[row] = pin.at
      return { ...pin, row }
    })
})
const pinRows = computed(() => Math.max(0, ...pins.value.map(({ row }) => row + 1)))
const severities = computed(() => new Set(props.groups.map(({ severity }) => severity)))

const show = (code: string) => document.getElementById(`finding-${code}`)?.focus()
</script>

<template>
  <figure :aria-label="t('map')">
    <div class="pins" :style="{ height: `${pinRows * PIN_ROW_PX}px` }">
      <button
        v-for="{ code, number, severity, first, at, row } in pins"
        :key="code"
        :class="SEVERITY_TONES[severity]"
        :style="{ left: `clamp(0px, ${at * 100}% - 12px, 100% - 24px)`, bottom: `${row * PIN_ROW_PX + 4}px` }"
        :title="fill(findingText(code).title, first.params)"
        @click="show(code)"
      >
        {{ number }}
      </button>
    </div>
    <div class="file">
      <span v-for="({ tone, style }, at) in marks" :key="at" :class="tone" :style="style" />
    </div>
    <figcaption class="small-print">
      <span><i class="intact" />{{ t('intact') }}</span>
      <span v-for="severity in severities" :key="severity"
        ><i :class="SEVERITY_TONES[severity]" />{{ t(severity) }}</span
      >
      <span class="size">{{ formatBytes(fileBytes) }}</span>
    </figcaption>
  </figure>
</template>

<style scoped>
figure {
  --intact: light-dark(#bfe8cd, #24503a);
}
.pins,
.file {
  position: relative;
}
button {
  position: absolute;
  width: 24px;
  height: 24px;
  border-radius: 50%;
  background: var(--tone);
  color: var(--surface);
  font-size: 12px;
  font-weight: 600;
}
.file {
  height: 28px;
  overflow: hidden;
  border-radius: 6px;
  background: var(--intact);
}
.file span {
  position: absolute;
  min-width: 4px;
  height: 100%;
  background: var(--tone);
}
.file .tone-bad {
  z-index: 1;
}
figcaption {
  display: flex;
  flex-wrap: wrap;
  gap: 0 14px;
  margin-top: 8px;
}
i {
  display: inline-block;
  width: 9px;
  height: 9px;
  margin-right: 5px;
  border-radius: 2px;
  background: var(--tone, var(--intact));
}
.size {
  margin-left: auto;
}
</style>
