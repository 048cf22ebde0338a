import { Archive, Bot, Brain, Dot, Flag, Inbox, Play, Puzzle, Send, Settings2, User, Wrench, Zap } from '@lucide/vue'
import type { Component } from 'vue'
import type { CardKind } from '../../../workers/engine/api/types.ts'

/** Kinds with a colour can reach the model, and have it in the token bar too. */
export const CARD_LOOKS: Record<CardKind, { icon: Component; colour?: string }> = {
  'turn-start': { icon: Play },
  'turn-end': { icon: Flag },
  step: { icon: Dot },
  user: { icon: User, colour: 'var(--user)' },
  injected: { icon: Puzzle, colour: 'var(--injected)' },
  assistant: { icon: Bot, colour: 'var(--assistant)' },
  reasoning: { icon: Brain, colour: 'var(--reasoning)' },
  system: { icon: Settings2, colour: 'var(--system)' },
  tool: { icon: Wrench, colour: 'var(--tool)' },
  request: { icon: Send, colour: 'var(--system)' },
  compaction: { icon: Archive, colour: 'var(--injected)' },
  queue: { icon: Inbox },
  event: { icon: Zap },
}
