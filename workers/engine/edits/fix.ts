// Works out the change after which a provider will take a session that it keeps refusing.
import type { FindingCode } from '../api/codes.ts'
import type { CardEdit, Patch } from '../api/edits.ts'
import type { FixedMessage } from '../api/fix.ts'
import type { Block, LoggedEvent } from '../api/messages.ts'
import { trimmed } from '../api/trim.ts'
import type { Header } from '../api/types.ts'
import { priceOf, tokensOfText } from '../format/tokens.ts'
import { dialectOf } from '../format/versions.ts'
import { CAUSES } from '../mend/failures.ts'
import { rewriteEvents } from '../rewrite/rewrite-events.ts'
import { messageIn } from '../session/edit-mark.ts'
import { dataOf } from '../session/turns.ts'
import { editEvents } from './apply.ts'
import { contentOf, fingerprintOf } from './content.ts'

/** Providers do not say by how much a request is too long, and the next turn needs room too. */
const SHARE_TO_KEEP = 0.5
const SHOWN_CHARACTERS = 400
const WITHHELD = '[This was left out, because the provider refused every request that held it.]'

interface Sent {
  event: LoggedEvent
  /** For a tool result, its output. */
  content: Block[]
}

function sentOf(events: readonly LoggedEvent[], seqs: number[], { version }: Header) {
  return seqs.flatMap((seq): Sent | [] => {
    const event = events[seq]
    const message = event && messageIn(event)
    if (!message) return []
    return { event, content: (event.type === 'tool/result' ? dialectOf(version).outputOf(message) : message).content }
  })
}

function editOf({ event, content }: Sent, patch: Patch): CardEdit[] {
  const { id: messageId = '', source } = messageIn(event) ?? {}
  const edit = { messageId, base: fingerprintOf(contentOf(content)), patch }
  if (event.type === 'tool/result') return [{ ...edit, kind: 'tool', callId: source?.callId }]
  if (event.type === 'assistant/message') return [{ ...edit, kind: 'assistant' }]
  // DSH's own notes about the session are not ours to change.
  const kind = source?.kind === 'user' ? 'user' : /^(notice|relay|recall)$/.test(String(source?.form)) && 'injected'
  return event.type === 'user/message' && kind ? [{ ...edit, kind }] : []
}

/** Tool output goes before what a person or the model wrote, and the largest first. */
function trimming(sent: Sent[]) {
  const price = ({ content }: Sent) => priceOf({ role: 'user', content })
  const isOutput = ({ event }: Sent) => Number(event.type === 'tool/result')
  let excess = (1 - SHARE_TO_KEEP) * sent.reduce((sum, each) => sum + price(each), 0)
  return sent
    .toSorted((a, b) => isOutput(b) - isOutput(a) || price(b) - price(a))
    .flatMap((each) => {
      const { texts } = contentOf(each.content)
      const shorter = texts.map(trimmed)
      const saved = tokensOfText(texts.join()) - tokensOfText(shorter.join())
      const edits = excess > 0 && saved > 0 ? editOf(each, { texts: shorter }) : []
      if (edits.length) excess -= saved
      return edits
    })
}

/** The provider took everything up to its last reply, so the cause is likeliest in what came next. */
function withholding(sent: Sent[], firstFailure: number) {
  const lastReply = sent.findLastIndex(({ event }) => event.type === 'assistant/message')
  return sent.slice(lastReply + 1).flatMap((each) => {
    const { texts, attachments } = contentOf(each.content)
    const dropped = attachments.map(({ attachmentId }) => attachmentId)
    return each.event.seq < firstFailure
      ? editOf(each, { texts: texts.map((_, at) => (at ? '' : WITHHELD)), dropped })
      : []
  })
}

function shown(content: Block[]) {
  const spell = ({ type, ...fields }: Block) =>
    type === 'text' && 'text' in fields
      ? fields.text
      : `<${type}> ${'text' in fields ? fields.text : JSON.stringify(fields)}`
  const text = content.map(spell).join('\n')
  return { text: text.slice(0, SHOWN_CHARACTERS).toWellFormed(), length: text.length }
}

function changesBetween(before: readonly LoggedEvent[], after: LoggedEvent[], header: Header) {
  const all = (events: readonly LoggedEvent[]) => sentOf(events, [...events.keys()], header)
  const earlier = new Map(all(before).map(({ event, content }) => [messageIn(event)?.id, content]))
  const turnAt = (seq: number) =>
    dataOf(
      after.findLast((event) => event.seq < seq && event.type === 'turn/start'),
      'turn/start',
    )?.turn
  return sentOf(after, rewriteEvents(header, after).surface, header).flatMap(
    ({ event, content }): FixedMessage | [] => {
      const old = earlier.get(messageIn(event)?.id) ?? []
      if (JSON.stringify(old) === JSON.stringify(content)) return []
      const role = event.type.split('/')[0] ?? ''
      return { turn: turnAt(event.seq) ?? 1, role, before: shown(old), after: shown(content) }
    },
  )
}

/** The whole log as it should be. Undefined if it is not stuck, or nothing is known that would help. */
export async function fixOf(header: Header, events: readonly LoggedEvent[]) {
  const mended = rewriteEvents(header, events)
  const { findings, failure } = mended
  let fixed = mended.events as unknown as LoggedEvent[]
  let cause: FindingCode | undefined = failure?.code
  if (findings.some(({ code }) => code === 'stuck')) {
    cause = findings.findLast(({ code, params }) => CAUSES.includes(code) && !params.isHidden)?.code
  } else {
    const sent = sentOf(fixed, mended.surface, header)
    const firstFailure = fixed.findLast((event) => dataOf(event, 'turn/end')?.turn === failure?.params.turn)?.seq ?? 0
    const edits =
      cause === 'overflow' ? trimming(sent) : cause === 'keeps-failing' ? withholding(sent, firstFailure) : []
    if (edits.length === 0) return undefined
    fixed = (await editEvents(header, fixed, { edits, scrubs: [], drafts: [] })).events as unknown as LoggedEvent[]
  }
  return cause && { cause, events: fixed, changes: changesBetween(events, fixed, header) }
}
