import type { Message, ToolOutput } from '../api/messages.ts'
import type { Dialect } from './dialect.ts'
import { developerMessagePayload, systemMessagePayload } from './payload-shapes.ts'
import { SYSTEM_PROMPT_PLUGIN } from './v0.ts'
import { carried, V3 } from './v3.ts'

const KEPT_NAMES = `agent-instructions session-reference team-message goal skill-invocation skill-catalog coordinator
  subagent-report subagent-settled webhook agent-message model-selection plan-mode time-context tmux-context
  user-approval repeat-tool-reminder tool-cordis cordis-host-runner tool-goal tool-jobs hooks-codex hooks-claude-code
  schedule dsh-session-title-llm`.split(/\s+/)

/** DSH's own plugins own a kind of source. Any other is prefixed. */
const KIND_OF_PLUGIN = new Map([
  ...KEPT_NAMES.map((name) => [name, name] as const),
  ['compact', 'compact-checkpoint'],
  ['tools-code-mode', 'ptc-mode'],
  ['tools-ptc', 'ptc-mode'],
  ['dsh-compaction-basic', 'compact-basic'],
  [SYSTEM_PROMPT_PLUGIN, 'runtime-context'],
])

export const V4: Dialect = {
  ...V3,
  version: 4,
  isNewest: true,
  hasForkClosers: true,
  origins: ['subagent', 'side'],
  payloads: {
    ...V3.payloads,
    'system/message': systemMessagePayload,
    'developer/message': developerMessagePayload,
    ...carried('working-directory/change', 'job/registered', 'job/settled'),
    // These came after DSH 0.2.1.
    ...carried('conversation/next-prompt-request', 'team/control', 'team/mode', 'subagent-name/bound'),
    ...carried('workspace-root/change', 'action-cards/decision'),
  },

  pluginSource: (plugin, fields) => ({ kind: KIND_OF_PLUGIN.get(plugin) ?? `plugin:${plugin}`, ...fields }),
  systemSource: { kind: 'system-prompt' },
  isCheckpoint: ({ kind }) => kind === 'compact-checkpoint',
  admitsSource: ({ kind }) => kind !== 'plugin',
  toolMessage: (id, output) => ({ id, role: 'tool', source: { kind: 'tool', callId: output.toolCallId }, ...output }),
  outputOf: (message) => message as Message & ToolOutput,
}
