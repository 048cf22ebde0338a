import { useMediaQuery } from '@vueuse/core'
import { computed } from 'vue'
import type { Card, CardKind } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/cards.ts'

/** Kinds with a colour can reach the model, and have it in the token bar too. */
export const CARD_COLOURS: Partial<Record<CardKind, string>> = {
  user: 'var(--user)',
  injected: 'var(--injected)',
  assistant: 'var(--assistant)',
  reasoning: 'var(--reasoning)',
  system: 'var(--system)',
  tool: 'var(--tool)',
  request: 'var(--system)',
  compaction: 'var(--injected)',
}

const isForFingers = useMediaQuery('(pointer: coarse), (width < 560px)')
/** In pixels. */
export const rowHeight = computed(() => (isForFingers.value ? 38 : 24))

/** In older formats, the card of the tool definitions also holds the system prompt. */
export const nameOf = ({ kind, label }: Card) => t(kind === 'request' && label === 'system' ? 'systemAndTools' : kind)

/** The label, unless it only repeats the card's name. */
export const labelOf = ({ kind, label }: Card) => (kind === 'request' || label === kind ? '' : label)
