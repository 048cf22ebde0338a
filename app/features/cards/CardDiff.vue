<script setup lang="ts">
// A card's staged change, field by field: in one column, or as before and after.
import { computed } from 'vue'
import { type CardContent, patched, USAGE_COUNTS } from '../../../workers/engine/api/edits.ts'
import type { Card } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/edits.ts'
import { formatNumber } from '../../locales/formats.ts'
import { useCardEdits } from './card-edits.ts'
import { diffTexts } from './text-diff.ts'

const props = defineProps<{ card: Card; split?: boolean }>()

const edits = useCardEdits()
const editable = edits.useEditable(() => props.card)
const TAGS = { same: 'span', removed: 'del', added: 'ins' }

function fieldsOf(content: CardContent) {
  const { usage, isError } = content
  const counts = USAGE_COUNTS.filter((name) => usage?.[name] !== undefined)
  return {
    name: content.name,
    arguments: content.arguments,
    [props.card.kind === 'tool' ? 'result' : 'text']: content.texts.join('\n\n'),
    attachments: content.attachments.map(({ name, mediaType }) => name ?? mediaType).join(', '),
    isError: isError === undefined ? '' : t(isError ? 'yes' : 'no'),
    provider: content.provider,
    model: content.model,
    usage: counts.map((name) => `${t(name)} ${usage?.[name] ?? 0}`).join(', '),
  } as Record<string, string | undefined>
}

const fields = computed(() => {
  if (!editable.value) return []
  const { content } = editable.value
  const isExcluded = edits.changeOf(props.card)?.state === 'excluded'
  const after = isExcluded ? {} : fieldsOf(patched(content, edits.editOf(props.card)?.patch))
  return Object.entries(fieldsOf(content)).flatMap(([name, before = '']) => {
    const isCode = name === 'result' || name === 'arguments'
    const isDetail = isExcluded && !isCode && name !== 'text' && name !== 'attachments'
    if (isDetail || before === (after[name] ?? '')) return []
    return { label: t(name as 'text'), isCode, parts: diffTexts(before, after[name] ?? '', isCode) }
  })
})
</script>

<template>
  <div class="fields">
    <section v-for="{ label, isCode, parts } in fields" :key="label">
      <h3 class="small-print">{{ label }}</h3>
      <div class="sides" :class="{ code: isCode }">
        <p v-for="hidden in split ? ['added', 'removed'] : ['']" :key="hidden">
          <component
            :is="TAGS[part.change]"
            v-for="(part, at) in parts.filter(({ change }) => change !== hidden)"
            :key="at"
            >{{ part.text }}<i v-if="part.skipped">{{ t('skipped', { count: formatNumber(part.skipped) }) }}</i
            >{{ part.rest }}</component
          >
        </p>
      </div>
    </section>
  </div>
</template>

<style scoped>
.fields {
  display: grid;
  gap: 12px;
}
h3 {
  margin-bottom: 4px;
}
.sides {
  display: grid;
  grid-auto-columns: minmax(0, 1fr);
  grid-auto-flow: column;
  gap: 12px;
}
p {
  padding: 8px 10px;
  border: 1px solid var(--line);
  border-radius: 8px;
  overflow-wrap: anywhere;
  white-space: pre-wrap;
}
p:empty {
  border-style: dashed;
}
.code {
  font: var(--code);
}
del {
  background: var(--bad-fill);
  color: var(--bad);
  text-decoration-color: color-mix(in srgb, var(--bad) 45%, transparent);
}
ins {
  background: var(--good-fill);
  color: var(--good);
  text-decoration: none;
}
i {
  display: inline-block;
  width: 100%;
  margin: 4px 0;
  border-radius: 4px;
  background: var(--fill);
  color: var(--text-quiet);
  font: 12px/2 var(--sans);
  text-align: center;
}
</style>
