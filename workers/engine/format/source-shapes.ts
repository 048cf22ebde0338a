// Who a message may come from, in the formats that DSH's migration checks.
import { isCount, isName, isObject } from '../json.ts'
import { replayState, route } from './content-shapes.ts'
// prettier-ignore
import { anyObject, anything, boolean, count, type Fields, list, name, object, oneOf, or, positive, string, such, variant, when, yes } from './shape.ts'

const kinded = (required: Fields = {}, optional?: Fields) => object({ kind: anything, ...required }, optional)

const PLUGIN_FORMS = ['instructions', 'catalog', 'relay', 'recall']
function pluginSource(required: Fields = {}, optional: Fields = {}) {
  const withForm = (form: Fields) => kinded({ plugin: name, ...required, ...form }, optional)
  return variant(
    'form',
    {
      snapshot: withForm({ form: anything, sections: or(list(object({ name, text: string })), []) }),
      notice: withForm({ form: anything, summary: or(string, '') }),
    },
    kinded({ plugin: name, ...required }, { ...optional, form: oneOf(...PLUGIN_FORMS) }),
  )
}

type Counts = Record<'originalMessages' | 'retainedMessages' | 'omittedMessages' | 'omittedBytes', number>
type Reference = Counts & { sessionId: string; inputIndex: number; truncated: boolean }

const reference = object(
  {
    ...{ sessionId: name, label: string, capturedThroughSeq: when((seq) => seq === null || isCount(seq)) },
    ...{ originalMessages: count, retainedMessages: count, omittedMessages: count, omittedBytes: count },
    ...{ compacted: boolean, truncated: boolean, inputIndex: count },
  },
  { capturedFormatVersion: oneOf(1, 2) },
)
const addsUp = (one: Reference, at: number) =>
  one.inputIndex === at &&
  one.originalMessages === one.retainedMessages + one.omittedMessages &&
  one.truncated === one.omittedMessages + one.omittedBytes > 0
const references = such(
  list(reference),
  (all: Reference[]) =>
    all.length > 0 && all.every(addsUp) && new Set(all.map((one) => one.sessionId)).size === all.length,
)

const change = object({ action: oneOf('set', 'replace', 'remove'), scope: string, path: string }, { digest: string })
const goalRound = kinded({ goalId: name, revision: positive, round: positive })
/** Early builds announced a change of the goal in a message of round 0. */
const goalAnnouncement = kinded({ goalId: name, revision: positive, round: anything, change: anyObject })
const relay = kinded({ form: oneOf('relay'), senderSessionId: name })
const notice = { form: oneOf('notice'), summary: or(string, '') }

/** The only kinds of source that the migration to v3 takes. */
export const closedSource = variant('kind', {
  user: kinded({}, { rpcId: name, clientTimeZone: name }),
  plugin: variant(
    'plugin',
    { compact: pluginSource({ compactionId: name }, { sourceCommandId: name }) },
    pluginSource(),
  ),
  model: kinded(route, { replayState }),
  tool: kinded({ callId: string }),
  'agent-instructions': kinded(
    { form: oneOf('instructions'), changes: list(change) },
    { baseline: yes, baselineIdentity: name },
  ),
  'session-reference': kinded({ form: oneOf('recall'), version: oneOf(1), references }),
  'team-message': kinded({ teamId: name, messageId: name, senderId: name, senderName: string }),
  goal: (value, mending) => (isObject(value) && value.round === 0 ? goalAnnouncement : goalRound)(value, mending),
  'skill-invocation': kinded({ name, form: oneOf('instructions') }),
  'skill-catalog': kinded(
    { form: oneOf('catalog'), entries: list(object({ name, description: string })) },
    { update: yes },
  ),
  coordinator: relay,
  'subagent-report': relay,
  'agent-message': relay,
  'subagent-settled': kinded({ ...notice, senderSessionId: name }),
  webhook: kinded({ ...notice, provider: name, source: name, deliveryId: name, ruleId: name }),
})

export const hasKind = (source: unknown): source is { kind: string } => isObject(source) && isName(source.kind)
