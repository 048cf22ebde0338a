// Recognises the replacements that in-place.ts writes. DSH's own pruning cites nothing but the version that it hides.
import type { LoggedEvent } from '../branch/turns.ts'

export interface EditMark {
  /** The seq of the message's first version, which the chat shows. */
  shown: number
  /** False once the edit has been reverted. */
  differs: boolean
}

export function editMarkOf({ type, data, surfaceOp, sourceEventSeqs }: LoggedEvent): EditMark | undefined {
  if (!surfaceOp || surfaceOp === 'append' || !Array.isArray(sourceEventSeqs)) return undefined
  const isPrompt = type === 'user/message' && (data as { source: { kind: string } }).source.kind === 'user'
  const { start, end, startSeq = start, endSeq = end } = surfaceOp as Partial<Record<string, number>>
  const cites = sourceEventSeqs as number[]
  if ((!isPrompt && type !== 'tool/result') || startSeq !== endSeq || cites.length < 2) return undefined
  return { shown: Math.min(...cites), differs: Math.max(...cites) !== startSeq }
}
