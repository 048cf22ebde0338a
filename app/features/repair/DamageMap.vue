<script setup lang="ts">
import { useElementSize } from '@vueuse/core'
import { computed, useTemplateRef } from 'vue'
import { wordedFinding } from '../../locales/findings.ts'
import { formatBytes } from '../../locales/formats.ts'
import { t } from '../../locales/repair.ts'
import { type FindingGroup, SEVERITY_TONES } from './finding-groups.ts'

const props = defineProps<{ groups: FindingGroup[]; fileBytes: number }>()

const PIN_PX = 26

const { width } = useElementSize(useTemplateRef<HTMLElement>('file'))
const share = (byte: number) => Math.min(byte / (props.fileBytes || 1), 1)

const marks = computed(() =>
  props.groups.flatMap(({ severity, findings }) =>
    findings.map(({ byte, endByte }) => ({
      tone: SEVERITY_TONES[severity],
      style: { left: `min(${share(byte) * 100}%, 100% - 4px)`, width: `${(share(endByte) - share(byte)) * 100}%` },
    })),
  ),
)

/** One pin for the first finding of each group. Pins that would meet stand side by side, and a full line wraps. */
const pins = computed(() => {
  const wanted = props.groups
    .flatMap(({ findings: [first], ...group }) =>
      first ? { ...group, first, left: share((first.byte + first.endByte) / 2) * width.value - PIN_PX / 2 } : [],
    )
    .sort((a, b) => a.left - b.left)
  let taken = 0
  return wanted.map((pin, at) => {
    const gap = Math.max(Math.min(pin.left, width.value - (wanted.length - at) * PIN_PX) - taken, 0)
    taken += gap + PIN_PX
    const name = `${pin.number}. ${wordedFinding(pin.first).title}`
    return { ...pin, name, gap: Math.floor(gap) }
  })
})
const severities = computed(() => new Set(props.groups.map(({ severity }) => severity)))

const show = (code: string) => document.getElementById(`finding-${code}`)?.focus()
</script>

<template>
  <figure :aria-label="t('map')">
    <div class="pins">
      <button
        v-for="{ code, number, severity, name, gap } in pins"
        :key="code"
        :class="SEVERITY_TONES[severity]"
        class="pin"
        :style="{ marginLeft: `${gap}px` }"
        :title="name"
        :aria-label="name"
        @click="show(code)"
      >
        {{ number }}
      </button>
    </div>
    <div ref="file" class="file">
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
.pins {
  display: flex;
  flex-wrap: wrap;
}
.pin {
  margin: 0 2px 4px 0;
}
.file {
  position: relative;
  height: 28px;
  overflow: hidden;
  border-radius: 6px;
  background: var(--intact);
}
.file span {
  position: absolute;
  min-width: 4px;
  height: 100%;
  background: var(--tone-solid);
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
  background: var(--tone-solid, var(--intact));
}
.size {
  margin-left: auto;
}
</style>
