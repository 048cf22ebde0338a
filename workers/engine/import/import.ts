// Makes someone else's log safe to open. Only what is listed here comes in, so nothing in it starts by itself, chooses
// a folder or widens what the agent may do, whatever a later DSH adds.
import type { Dialect } from '../format/dialect.ts'
import { type Entry, makeEntry, markChanged } from '../format/events.ts'
import { V4 } from '../format/v4.ts'
import { type Transform, without } from '../rewrite/rewriter.ts'

const STEP = 'turn step'
const SUB_CALL = 'rootCallId parentCallId subCallId name arguments'
const COMPACTION = 'compactionId sourceCommandId'
const SHADOW = 'shadowedRange shadowedSeqs shadowedTokenCount'

/** By an entry's kind, or by its type if the engine only carries it. */
const KEPT_FIELDS = new Map(
  Object.entries({
    'turn/start': 'turn',
    'turn/end': 'turn reason',
    'step/start': STEP,
    'step/end': STEP,
    'user/message': 'id role content source',
    'system/message': `${STEP} message`,
    'developer/message': `${STEP} message headerSeq`,
    'assistant/message': `${STEP} message stream usage interrupted`,
    'assistant/attempt': `${STEP} stream`,
    'tool/call': `${STEP} callId name arguments`,
    'tool/result': `${STEP} message error meta`,
    'sub-call/start': SUB_CALL,
    'sub-call/end': `${SUB_CALL} isError content error meta`,
    'request/header': 'header reason startsSeries',
    'request/context': 'provider model contextWindow systemPromptUpdate',
    'llm/retry': `${STEP} retryId provider mode policyKey retry maxRetries delayMs failure`,
    'llm/retry-started': `${STEP} retryId retry`,
    'compaction/start': `${COMPACTION} turn`,
    'compaction/summary': `${COMPACTION} ${SHADOW} summary provider model maxTokens usage rawOutput llmStreamCall`,
    'compaction/prune': SHADOW,
    'compaction/end': `${COMPACTION} turn error`,
    'command/run': 'commandId name args source',
    'command/done': 'commandId kind text sourceEventSeq',
    'session/title': 'title messageSeqs source',
    'session/end-seed': 'inherited',
    'image/offload': 'targets',
    'todo/write': 'todos',
    'plan/mode': 'active',
    'model/selection': 'provider model reasoningEffort',
    'agent-preset/selected': 'agentPreset',
    'subagent/descriptor': 'version mode provider label persona toolFilter',
    'subagent/catalog': 'version childId childCreatedAt mode label',
    'tool-workflow/run-start': 'runId name',
    'tool-workflow/run-end': 'runId stopReason',
    'tool-workflow/agent-start': 'runId seq label childId phase',
    'tool-workflow/agent-end': 'runId seq outcome',
  }).map(([type, fields]) => [type, new Set(fields.split(' '))]),
)

/** DSH's senders whose messages it only shows. Others, such as a goal's rounds, are part of a state that stays behind. */
const PLAIN_SENDERS = new Set(
  `user compact-checkpoint compact-basic runtime-context time-context agent-instructions
  skill-catalog skill-invocation session-reference coordinator agent-message subagent-report subagent-settled tool-jobs
  ptc-mode plan-mode user-approval user-question-reply`.split(/\s+/),
)

/** Presets that every DSH has, and whose tools stay inside the sandbox. */
const PLAIN_PRESETS = new Set<unknown>(['standard', 'code', 'ptc', 'minimal'])

export const importedPreset = (preset?: string) =>
  preset === undefined || PLAIN_PRESETS.has(preset) ? preset : 'standard'

/** Cuts the entry down to its listed fields. False if it is not listed. */
function admit(entry: Entry) {
  if (entry.kind === 'chunk') return true
  const fields = KEPT_FIELDS.get(entry.kind === 'other' ? entry.type : entry.kind)
  if (!fields) return false
  for (const field of Object.keys(entry.data).filter((key) => !fields.has(key))) {
    Reflect.deleteProperty(entry.data, field)
    markChanged(entry)
  }
  return entry.kind !== 'other' || entry.type !== 'agent-preset/selected' || PLAIN_PRESETS.has(entry.data.agentPreset)
}

/**
 * The log ends up read-only. With no mode at all, DSH would resume it in the installation's mode, which can be wider
 * than the default that the user has set.
 */
export function safeToImport(): Transform {
  let last: Entry | undefined
  return {
    needsSystemHead: true,
    segment(entries) {
      last = entries.at(-1) ?? last
      return entries.filter(admit)
    },
    finish() {
      if (!last) return []
      return [
        makeEntry('other', { mode: 'read-only' }, last, 'sandbox/mode'),
        makeEntry('other', { policy: 'ask' }, last, 'approval/policy'),
      ].map((entry) => ({ ...entry, inherited: false }))
    },
  }
}

/** The model still reads such a message, but DSH no longer acts on it. */
export const withPlainSenders = (dialect: Dialect): Transform => ({
  segment(entries) {
    for (const entry of entries) {
      if (entry.kind !== 'user/message') continue
      const { kind, plugin = '' } = entry.data.source
      const sender = kind === 'plugin' ? V4.pluginSource(plugin).kind : kind
      if (PLAIN_SENDERS.has(sender) || sender.startsWith('plugin:')) continue
      entry.data.source = dialect.pluginSource(`imported-${sender}`)
      markChanged(entry)
    }
    return entries
  },
})

const FOLDER_RECORDS = /^(working-directory|workspace|workspace-root|deliverables)\//

/** For a log that moves: what names the folders of its old place, and DSH's word to the model of a change of folder. */
export const withoutFolders = without(
  (entry) =>
    FOLDER_RECORDS.test(entry.type) ||
    (entry.kind === 'user/message' && entry.data.source.kind === 'working-directory'),
)

/**
 * DSH takes the last request for its starting point: it keeps that model, and holds back as late additions all tools
 * that the request lacked. Without these records it sets up the next request as it does a new session's first.
 */
export const withoutRequests: Transform = {
  ...without(({ type }) => /^(request|llm|developer|model)\//.test(type)),
  needsSystemHead: true,
}

/** DSH copies some paragraphs of a log's system prompt into the one that it writes next. */
export const withoutSystemPrompts: Transform = {
  segment(entries) {
    for (const entry of entries) {
      if (entry.kind !== 'system/message') continue
      entry.data.message.content = []
      delete entry.data.message.source.sections
      markChanged(entry)
    }
    return entries
  },
}

/** As `withoutRequests`, from the first request that names neither tools nor a system prompt, as in a share that left them out. */
export function withoutBareRequests(): Transform {
  let isBare = false
  return {
    segment(entries) {
      isBare ||= entries.some(
        (entry) => entry.kind === 'request/header' && !entry.data.header.tools && !entry.data.header.system,
      )
      return isBare ? withoutRequests.segment(entries) : entries
    },
  }
}
