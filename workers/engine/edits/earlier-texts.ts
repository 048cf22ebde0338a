// An edit in place leaves the old text in the log. A branch is a new log, and DSH uploads it from its first event.
import type { CardEdit } from '../api/edits.ts'
import type { LoggedEvent } from '../api/messages.ts'
import { isCutOf } from '../api/trim.ts'
import type { Header } from '../api/types.ts'
import { titleOf } from '../branch/cut.ts'
import type { Dialect } from '../format/dialect.ts'
import { dialectOf } from '../format/versions.ts'
import { rewriteEvents } from '../rewrite/rewrite-events.ts'
import { editedVersions, editMarkOf, messageIn } from '../session/edit-mark.ts'
import { textOf } from '../session/text.ts'
import { CardEditor } from './card-editor.ts'
import { contentOf } from './content.ts'
import { losesWordOf } from './copies.ts'
import { holderIn, versionsById } from './in-place.ts'

/** The edit that gives every version of a message the content of the last. */
function editTo(last: LoggedEvent, versions: LoggedEvent[], dialect: Dialect): CardEdit {
  const idsIn = (event: LoggedEvent) =>
    contentOf(holderIn(event, dialect).content).attachments.map(({ attachmentId }) => attachmentId)
  const { texts } = contentOf(holderIn(last, dialect).content)
  const kept = idsIn(last)
  const dropped = versions.flatMap(idsIn).filter((id) => !kept.includes(id))
  const { id: messageId = '', source } = messageIn(last) ?? {}
  const kind = last.type === 'tool/result' ? 'tool' : 'user'
  return { kind, messageId, callId: source?.callId, patch: { texts, dropped } }
}

/** Whether each edit among a message's versions only freed context, or took that back. */
function hidesNothing(versions: LoggedEvent[], dialect: Dialect) {
  const texts = versions.map((event) => textOf(holderIn(event, dialect).content))
  return versions.every((event, at) => {
    const [before = '', after = ''] = [texts[at - 1], texts[at]]
    return !editMarkOf(event) || isCutOf(before, after) || isCutOf(after, before)
  })
}

/** `seed` without any copy of what edits in place have taken out of `source`. */
export function withoutEarlierTexts(
  source: { header: Header; events: readonly LoggedEvent[] },
  seed: readonly LoggedEvent[],
) {
  const edited = [...editedVersions(source.events).keys()]
  if (!edited.length) return seed
  const dialect = dialectOf(source.header.version)
  const [before, now] = [versionsById(source.events), versionsById(seed)]
  const edits = edited.flatMap((id = '') => {
    const last = now.get(id)?.at(-1)
    const versions = before.get(id) ?? []
    return last && !hidesNothing(versions, dialect) ? editTo(last, versions, dialect) : []
  })
  if (!edits.length) return seed
  function makeTransforms() {
    // Unlike a user's edits, these also apply to a message that has been compacted since, so nothing is checked.
    const editor = new CardEditor({ edits, scrubs: [], drafts: [] }, new Map(), dialect)
    return [{ segment: editor.segment.bind(editor), finish: () => editor.release() }]
  }
  return rewriteEvents(source.header, seed, { makeTransforms }).events as unknown as LoggedEvent[]
}

/** The session's title, unless DSH made it and it repeats a word that an edit in place has taken out of a prompt. */
export function titleToCarry(events: readonly LoggedEvent[]) {
  const { text: title, isChosen } = titleOf(events) ?? {}
  const edited = [...editedVersions(events).values()].filter(({ type }) => type === 'user/message')
  if (!title || isChosen || !edited.length) return title
  const versions = versionsById(events)
  const said = (event: LoggedEvent) => textOf(messageIn(event)?.content ?? [])
  const repeats = (last: LoggedEvent) =>
    versions.get(messageIn(last)?.id ?? '')?.some((old) => losesWordOf(title, { before: said(old), after: said(last) }))
  return edited.some(repeats) ? undefined : title
}
