// What each fault does to each DSH. A quote is a part of the error that this DSH gives, and e2e/verdict holds both to
// the real programs. Where the text is not known, there is none.
import type { FindingCode, Impact, Release } from '../api/codes.ts'
import type { Params } from '../api/types.ts'
import { dialectOf } from '../format/versions.ts'

export interface Effect {
  impact: Impact
  /** With `{name}` slots. */
  quote?: string
}

/** When DSH meets a fault. It lists headers, finds frames, reads rows and their events, and last relates them. */
export type Stage = 'place' | 'header' | 'frame' | 'row' | 'event' | 'relation' | 'request'

/** `params` also has the log's `version`. */
type Rule = Effect | ((params: Params) => Effect)
type Kind = { stage: Stage } & Record<Release, Rule>

const kind = (stage: Stage, oldest: Rule, current = oldest): Kind => ({ stage, '0.1': oldest, '0.2': current })
const load = (quote?: string): Effect => ({ impact: 'load', quote })
const startup = (quote?: string): Effect => ({ impact: 'startup', quote })
const [LOAD, LOSS, CONTINUE, RISK, NONE, UNLISTED] = (
  ['load', 'loss', 'continue', 'risk', 'none', 'unlisted'] as const
).map((impact): Effect => ({ impact })) as [Effect, Effect, Effect, Effect, Effect, Effect]

const dialectIn = ({ version }: Params) => dialectOf(Number(version))
const isClosed = (params: Params) => dialectIn(params).closed
const isNewest = (params: Params) => dialectIn(params).isNewest === true
const isMessage = ({ type }: Params) => /\/message$|^tool\/result$/.test(String(type))
const when =
  (test: (params: Params) => unknown, then: Effect, otherwise: Effect): Rule =>
  (params) =>
    test(params) ? then : otherwise

const UNPARSABLE = load('corrupt session log: unparsable committed event at line {line}')
const BAD_ROW = kind(
  'row',
  UNPARSABLE,
  when(isNewest, UNPARSABLE, load('corrupt session log: row {line} is not valid JSON')),
)
const BAD_SEQ = kind(
  'row',
  load('seq gap in committed region at line {line} (expected {expected}, got {got})'),
  load('has seq gap (expected {expected}, got {got})'),
)
/** What these do depends on where DSH's walk over the frames ends. */
const BAD_FRAME = kind('frame', LOAD)
/** DSH 0.1.0 does not look at how events relate. */
const unrelated = (quote?: string, oldest: Rule = NONE) => kind('relation', oldest, load(quote))
/** Only the upgrade of an older log looks at these. */
const unadmitted = (quote?: string) => kind('event', NONE, when(isClosed, load(quote), RISK))
const UNIDENTIFIED = load('session event at seq {seq} lacks an identified message')
const UNKNOWN_TYPE = load('contains event type "{type}" (seq {seq}) unknown to this harness')
const FAILING = kind('request', CONTINUE)

function wrongMessage({ type, field }: Params) {
  if (!isMessage({ type: type ?? '' })) return NONE
  return field === 'content' && type === 'tool/result' ? load('message must contain one tool-result block') : LOAD
}

const isAlwaysChecked = ({ type, field }: Params) =>
  ['request/header', 'system/message', 'developer/message'].includes(String(type)) ||
  ['turn', 'step', 'isError'].includes(String(field))

function wrongField(params: Params) {
  if (isClosed(params) || params.isOddNumber) return LOAD
  // The store passes a malformed block. Counting its tokens or building the request then fails.
  const isBlock = isMessage(params) && String(params.field).startsWith('content[')
  if (isBlock && (isNewest(params) || !isAlwaysChecked(params))) return CONTINUE
  return isAlwaysChecked(params) ? LOAD : RISK
}

export const EFFECTS: Record<FindingCode, Kind> = {
  'torn-tail': kind('frame', LOSS),
  'zero-fill': BAD_FRAME,
  'junk-bytes': BAD_FRAME,
  'mixed-encoding': BAD_FRAME,
  'skippable-frame': BAD_FRAME,
  'header-frame': kind('header', LOAD),
  'unterminated-row': kind(
    'event',
    when(({ isFramed }) => isFramed, load('complete frame contains a torn JSONL record'), LOSS),
  ),
  'frame-recovered': BAD_FRAME,
  'frame-unverified': BAD_FRAME,
  'frame-lost': BAD_FRAME,
  wrapped: kind('header', UNLISTED),
  'lines-wrapped': kind('header', LOAD),
  'not-utf8': kind('request', LOSS),
  'text-layout': kind('row', LOAD),

  'wrong-name': kind('header', UNLISTED),
  misplaced: kind('place', startup('header id "{id}" and cwd identify')),
  'flat-file': kind('place', startup('uses the unsupported flat-file layout')),
  'wrong-encoding': kind('place', startup('uses {suffix}, but this backend is configured for compression')),
  'duplicate-id': kind('place', startup('duplicate JSONL session id "{id}" appears in multiple project directories')),
  'not-a-file': kind('place', startup('EISDIR')),
  'unread-place': kind('place', UNLISTED),

  'header-lost': kind('header', UNLISTED),
  'header-fields': kind('header', NONE, UNLISTED),
  'seed-boundary': unrelated(),
  'preset-retired': kind('request', CONTINUE),
  'unknown-version': kind('header', UNLISTED),

  'row-broken': BAD_ROW,
  'rows-glued': BAD_ROW,
  'packed-row': kind('row', LOAD),
  envelope: kind('event', LOAD),

  'stale-closers': BAD_SEQ,
  'two-writers': BAD_SEQ,
  'writer-guessed': BAD_SEQ,
  'repeated-events': BAD_SEQ,
  'out-of-order': BAD_SEQ,
  'seq-gap': BAD_SEQ,
  'wrong-references': kind(
    'event',
    when(({ isAhead }) => isAhead, LOAD, NONE),
    when(({ isAhead, type }) => isAhead || type !== 'tool/result', LOAD, RISK),
  ),
  'seq-ranges': kind(
    'event',
    load('sourceEventSeqs must densely contain non-negative safe integers'),
    when((params) => dialectIn(params).hasSeqRanges, LOAD, NONE),
  ),

  'message-id': kind('event', when(isMessage, UNIDENTIFIED, NONE), when(isClosed, LOAD, UNIDENTIFIED)),
  'message-shape': kind('event', wrongMessage, LOAD),
  'missing-stream': kind('event', NONE, when(isClosed, LOAD, load('has invalid settlement fields'))),
  'call-unnamed': kind('event', LOAD),
  'call-id-repeated': kind(
    'relation',
    CONTINUE,
    when(({ isInStep }) => isInStep, load('assistant/message repeats advertised tool call {id}'), CONTINUE),
  ),
  'call-unanswered': unrelated('step/end leaves unresolved tool call {id}', CONTINUE),
  'call-incomplete': unrelated(
    undefined,
    when(({ lacksBlock }) => lacksBlock, CONTINUE, NONE),
  ),
  'result-unpaired': unrelated('has no advertised tool lifecycle', CONTINUE),
  // The request builder for DeepSeek in 0.2 puts the results first.
  'result-separated': kind('request', CONTINUE, RISK),
  'arguments-not-json': kind('request', CONTINUE, RISK),
  'lone-surrogate': FAILING,
  'reply-citation': kind(
    'event',
    when(({ isAhead }) => isAhead, LOAD, NONE),
    LOAD,
  ),
  'stray-stream': unrelated('disagrees with its embedded stream'),
  'reply-rebuilt': kind('request', LOSS),
  'prompt-restored': kind('request', LOSS),

  'empty-message': FAILING,
  'reasoning-only': FAILING,
  'reasoning-missing': FAILING,
  'misplaced-block': FAILING,
  stuck: FAILING,
  'keeps-failing': FAILING,
  overflow: FAILING,
  'account-refused': kind('request', NONE),

  'open-turn': kind('request', NONE),
  'not-closed': unrelated(),
  'not-opened': unrelated(),
  'turn-numbers': unrelated(),
  'early-turn-end': unrelated('step/start does not match the open turn and next step'),
  'turn-reason': kind(
    'event',
    load('contains malformed pre-react-loop turn/end at seq {seq}'),
    when(isClosed, LOAD, CONTINUE),
  ),
  'assistant-replacement': kind('event', CONTINUE, LOAD),
  'outside-turn': unrelated('is outside an open turn'),
  'before-first-step': kind('event', NONE, when(isClosed, load('surface before first step cannot acquire'), LOAD)),
  'system-head': unrelated('system/message requires a protected first surface head'),
  'sub-call': unrelated(),
  'retry-chain': unrelated(),
  'title-citation': kind('event', NONE, LOAD),
  command: unrelated(),
  replacement: unrelated(undefined, when(isMessage, LOAD, NONE)),
  compaction: unrelated(),
  'token-claim': kind('relation', LOAD),
  queue: kind('request', CONTINUE),

  'unknown-event': kind('event', UNKNOWN_TYPE, when(isNewest, UNKNOWN_TYPE, LOAD)),
  'ignorable-event': unadmitted(),
  'newer-event': kind('event', UNKNOWN_TYPE, NONE),
  'invalid-field': kind(
    'event',
    when(({ isOddNumber }) => isOddNumber, LOAD, NONE),
    wrongField,
  ),
  'replay-state': kind('event', NONE),
  'invalid-event': kind('event', when(isMessage, LOAD, NONE), LOAD),
  descriptor: unadmitted(),
  'source-kind': unadmitted('cannot safely transform unclassified message source'),
  'old-spelling': kind('event', LOAD),
  'very-large': kind('request', NONE),
}
