// Reads and changes what a card holds within a message's blocks, and says which changes are not allowed.
import { type CardContent, callProblem, type CardEdit, type Patch, patched } from '../api/edits.ts'
import { type Block, isBlank } from '../api/messages.ts'
import type { Refusal } from '../api/types.ts'
import { attachmentsOf } from '../format/attachments.ts'
import { usage as usageShape } from '../format/content-shapes.ts'
import { isCall, textBlock } from '../format/events.ts'
import { sameJson } from '../json.ts'
import { Refused } from '../refused.ts'
import { textsOf } from '../session/text.ts'

export type TextType = 'text' | 'reasoning'
type Said = Pick<CardContent, 'texts' | 'attachments'>

const REMOVED_NOTE = '[The attachment was removed.]'

export function contentOf(blocks: Block[], type: TextType = 'text'): Said {
  const texts = textsOf(blocks, type)
  return { texts: texts.length ? texts : [''], attachments: type === 'text' ? attachmentsOf(blocks) : [] }
}

/** FNV-1a. Nothing else of a message can change while its id stays the same. */
export function fingerprintOf({ texts, attachments }: Said) {
  const whole = [...texts, ...attachments.map(({ attachmentId }) => attachmentId)].join('\0').toWellFormed()
  let hash = 0x811c9dc5
  for (let at = 0; at < whole.length; at++) hash = Math.imul(hash ^ whole.charCodeAt(at), 0x01000193)
  return `${whole.length}-${(hash >>> 0).toString(16)}`
}

export function patchBlocks(blocks: Block[], { texts, dropped = [] }: Patch, type: TextType = 'text'): Block[] {
  const unplaced = [...(texts ?? [])]
  const blocksOf = (some: string[]) =>
    some.filter((text) => !isBlank(text)).map((text): Block => ({ type, text: text.toWellFormed() }))
  const kept = blocks.flatMap((block) => {
    if ('attachment' in block && dropped.includes(block.attachment.attachmentId)) return []
    return texts && block.type === type ? blocksOf(unplaced.splice(0, 1)) : [block]
  })
  const firstCall = kept.findIndex(isCall)
  kept.splice(firstCall < 0 ? kept.length : firstCall, 0, ...blocksOf(unplaced))
  return kept.length || !dropped.length ? kept : [textBlock(REMOVED_NOTE)]
}

const refusal = (code: Refusal['code']): Refusal => ({ code, params: {} })

export function patchProblem({ patch = {} }: CardEdit): Refusal | undefined {
  const { provider, model, usage } = patch
  if ([provider, model].some((name) => name !== undefined && isBlank(name))) return refusal('edit-route')
  const mending = { closed: true, fixes: [] }
  if (usage && !sameJson(usageShape({ ...usage }, mending), usage)) return refusal('edit-usage')
  return callProblem(patch)
}

/** `current` is what the model sees now, and `isSummary` says that it stands in for several messages. */
export function editProblem(edit: CardEdit, current: Said | undefined, isSummary = false): Refusal | undefined {
  if (!current) return refusal('edit-gone')
  if (edit.excluded) return isSummary ? refusal('edit-summary') : undefined
  const { texts, attachments } = patched(current, edit.patch)
  const { patch = {} } = edit
  if ((patch.texts ?? patch.dropped) && edit.base !== fingerprintOf(current)) return refusal('edit-changed')
  if (patch.texts && texts.every(isBlank) && !attachments.length && !patch.dropped?.length) return refusal('edit-empty')
  return patchProblem(edit)
}

export function refuseOn(problem: Refusal | undefined) {
  if (problem) throw new Refused(problem.code, problem.params)
}
