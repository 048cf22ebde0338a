// Every finding and refusal the engine can give. Their explanations are in texts.ts.

/** What stock DSH does about a finding, worst first. */
export const IMPACTS = ['startup', 'load', 'loss', 'continue', 'upgrade', 'none'] as const
export type Impact = (typeof IMPACTS)[number]

export interface FindingKind {
  impact: Impact
  /** What DSH or the provider prints, with `{name}` slots. The wording varies a little between DSH versions. */
  dshError?: string
}

const ZSTD = 'corrupt Zstandard session log:'
const SEQ_GAP = 'corrupt session log: seq gap in committed region at line {line} (expected {expected}, got {got})'
const BAD_ROW = 'corrupt session log: unparsable committed event at line {line}'
const BAD_FRAME = `${ZSTD} frame at byte {byte} failed validation`
const BAD_MAGIC = `${ZSTD} invalid frame magic at byte {byte}`
const BAD_REQUEST = 'HTTP 400 from the provider on every request'
const kind = (impact: Impact, dshError?: string): FindingKind => ({ impact, dshError })

export const FINDINGS = {
  'torn-tail': kind('loss'),
  'zero-fill': kind('load', BAD_MAGIC),
  'junk-bytes': kind('load', BAD_MAGIC),
  'mixed-encoding': kind('load', BAD_MAGIC),
  'skippable-frame': kind('load', BAD_MAGIC),
  'header-frame': kind('startup', `${ZSTD} first frame is not exactly one header line`),
  'unterminated-row': kind('load', `${ZSTD} complete frame contains a torn JSONL record`),
  'frame-recovered': kind('load', BAD_FRAME),
  'frame-unverified': kind('load', BAD_FRAME),
  'frame-lost': kind('load', BAD_FRAME),
  wrapped: kind('startup', `${ZSTD} invalid frame magic at byte 0`),
  'text-layout': kind('load', 'corrupt session log: header line is not valid JSON'),
  'wrong-name': kind('startup', 'session artifact uses .jsonl, but this backend is configured for compression "zstd"'),
  misplaced: kind('startup', 'corrupt session log: header id "{id}" and cwd identify "{expected}"'),

  'header-lost': kind('startup', `${ZSTD} header frame failed validation`),
  'header-fields': kind('load', 'corrupt session log: first line is not a session header'),
  'seed-boundary': kind('upgrade', 'inheritedEventCount exceeds its event count; lacks an inherited end-seed marker'),
  'preset-retired': kind('continue', 'preset "code" not found'),
  'unknown-version': kind('load', 'session uses log format v{version}, but this harness reads only older formats'),

  'row-broken': kind('load', BAD_ROW),
  'rows-glued': kind('load', BAD_ROW),
  'packed-row': kind('load', BAD_ROW),
  envelope: kind('load', 'seed event at index {seq} has an invalid event envelope'),

  'stale-closers': kind('load', SEQ_GAP),
  'two-writers': kind('load', SEQ_GAP),
  'writer-guessed': kind('load', SEQ_GAP),
  'repeated-events': kind('load', SEQ_GAP),
  'out-of-order': kind('load', SEQ_GAP),
  'seq-gap': kind('load', SEQ_GAP),
  'wrong-references': kind('load', 'sourceEventSeqs must reference earlier events'),
  'seq-ranges': kind('load', 'sourceEventSeqs must densely contain non-negative safe integers'),

  'message-id': kind('load', 'session event at seq {seq} lacks an identified message'),
  'message-shape': kind('load', 'message has invalid source; must have model source; requires a surfaceOp marker'),
  'missing-stream': kind('load', 'seed {type} at index {seq} has invalid settlement fields'),
  'call-unnamed': kind('load', 'session event at seq {seq} message must have tool source'),
  'call-id-repeated': kind('continue', 'assistant/message repeats advertised tool call {id}'),
  'call-unanswered': kind('continue', 'step/end leaves unresolved tool call {id}'),
  'call-incomplete': kind('continue', 'tool/call {id} does not match one advertised tool call'),
  'result-unpaired': kind('continue', 'tool/result {id} has no advertised tool lifecycle'),
  'result-separated': kind('continue', BAD_REQUEST),
  'arguments-not-json': kind('continue', BAD_REQUEST),
  'lone-surrogate': kind('continue', BAD_REQUEST),
  'reply-citation': kind('upgrade', 'assistant/message {seq} chunk provenance is not one complete ordered attempt'),
  'reply-rebuilt': kind('loss'),
  'prompt-restored': kind('loss'),

  'open-turn': kind('none'),
  'not-closed': kind('continue', 'turn/start does not open expected turn; turn/end crosses an open step'),
  'not-opened': kind('continue', '{type} does not match an open turn and step'),
  'turn-numbers': kind('continue', 'turn/start does not open expected turn; received more than one start Match'),
  'early-turn-end': kind('upgrade', 'step/start does not match the open turn and next step'),
  'turn-reason': kind('load', 'contains malformed pre-react-loop turn/end at seq {seq}'),
  'assistant-replacement': kind('continue', 'token meter: assistant/message at seq {seq} has no matching step/start'),
  'outside-turn': kind('upgrade', '{type} is outside an open turn'),
  'before-first-step': kind('upgrade', 'surface before first step cannot acquire a system head'),
  'system-head': kind('load', 'system/message requires a protected first surface head'),
  'sub-call': kind('upgrade', '{type} repeats subCallId; has no unique start; does not match its start'),
  'retry-chain': kind('upgrade', 'llm/retry must use retry N'),
  'title-citation': kind('upgrade', 'messageSeqs must cite earlier human user/message events'),
  command: kind('upgrade', 'command/done {id} has no prior command/run'),
  replacement: kind('load', 'surface replace: sourceEventSeqs must include every shadowed surface node'),
  compaction: kind('upgrade', 'turn/start crosses an open compaction; has no matching compaction/start'),
  'token-claim': kind('load', 'messageTokens: Too small: expected number to be >=0'),
  queue: kind('continue', 'invalid persisted inbox splice at session seq {seq}'),

  'unknown-event': kind('load', 'contains event type "{type}" (seq {seq}) unknown to this harness'),
  'ignorable-event': kind('upgrade', 'migration refuses unknown historical events even when ignorable'),
  'newer-event': kind('load', 'contains event type "{type}" (seq {seq}) unknown to this harness'),
  'invalid-field': kind('upgrade', '{type} {seq} has unexpected member "{field}"'),
  'invalid-event': kind('upgrade', '{type} {seq} lacks required member'),
  descriptor: kind('upgrade', 'subagent/descriptor {seq} uses unsupported descriptor version 2'),
  'source-kind': kind('upgrade', 'cannot safely transform unclassified message source'),
  'old-spelling': kind(
    'load',
    'format v4 message requires a producer-owned source kind; requires exact replace fields',
  ),
  'very-large': kind('none'),
} satisfies Record<string, FindingKind>

export type FindingCode = keyof typeof FINDINGS

export type RefusalCode =
  | 'empty'
  | 'all-zeros'
  | 'other-format'
  | 'other-json'
  | 'not-a-log'
  | 'bad-archive'
  | 'too-large'
  | 'frame-too-large'
  | 'row-too-large'
  | 'too-deep'
  | 'unknown-version'
  | 'relative-cwd'
  | 'unverified-output'
  | 'bad-page'
  | 'newer-page'
  | 'nothing-to-share'
  | 'secret-left'
  | 'edit-gone'
  | 'edit-changed'
  | 'edit-empty'
  | 'edit-summary'
  | 'edit-reasoning'
  | 'edit-route'
  | 'edit-usage'
  | 'edit-tool-name'
  | 'edit-arguments'
  | 'draft-empty'
  | 'draft-result'
