// What becomes of a record that two browsers changed without knowing of each other. No text of either is lost.
import type { CardEdit, DraftTurn, Scrub } from '../../workers/engine/api/edits.ts'
import { randomId } from '../../workers/engine/api/random-id.ts'
import { type Draft, DRAFTS_VERSION, EMPTY_TURN } from './drafts.ts'

export type Work = Draft | { version: number; edit: CardEdit } | { version: number; scrubs: Scrub[] }

const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b)
const draftOf = (turn: DraftTurn, order = Date.now()): Draft => ({
  version: DRAFTS_VERSION,
  id: randomId(),
  order,
  turn,
})

function turnOf({ kind, patch: { texts = [], name = '', arguments: args = '', isError = false } = {} }: CardEdit) {
  const text = texts.join('\n\n')
  if (kind === 'tool') return { ...EMPTY_TURN, calls: [{ name, arguments: args, result: text, isError }] }
  return { ...EMPTY_TURN, [kind === 'assistant' ? 'reply' : kind === 'reasoning' ? kind : 'prompt']: text }
}

/** A card takes one edit. The other's fields join it where they can, and a text that cannot becomes a draft. */
function joinEdits(mine: CardEdit, theirs: CardEdit) {
  const joins = theirs.patch && (!mine.patch || mine.base === theirs.base)
  const patched = joins ? { ...mine, base: theirs.base, patch: { ...theirs.patch, ...mine.patch } } : mine
  const edit = theirs.excluded ? { ...patched, excluded: true } : patched
  const isLost = (field: 'texts' | 'arguments') =>
    theirs.patch?.[field] !== undefined && !isSame(theirs.patch[field], edit.patch?.[field])
  return { edit, setAside: isLost('texts') || isLost('arguments') ? draftOf(turnOf(theirs)) : undefined }
}

/** This browser's version stays in place, because the user may be typing in it. A change outlives a deletion. */
export function settleConflict(mine: Work | null, theirs: Work | null): { kept: Work | null; setAside?: Draft } {
  if (!mine || !theirs) return { kept: mine ?? theirs }
  if ('turn' in mine && 'turn' in theirs && !isSame(mine.turn, theirs.turn))
    return { kept: mine, setAside: draftOf(theirs.turn, theirs.order) }
  if ('edit' in mine && 'edit' in theirs) {
    const { edit, setAside } = joinEdits(mine.edit, theirs.edit)
    return { kept: { ...mine, edit }, setAside }
  }
  if ('scrubs' in mine && 'scrubs' in theirs) {
    const others = theirs.scrubs.filter((scrub) => !mine.scrubs.some((own) => isSame(own, scrub)))
    return { kept: { ...mine, scrubs: [...others, ...mine.scrubs] } }
  }
  return { kept: mine }
}
