import type { ToolOutput } from '../api/messages.ts'
import { CARRIED_PAYLOADS } from './carried-shapes.ts'
import type { Dialect } from './dialect.ts'
import { corePayloads, subCallPayloads } from './payload-shapes.ts'
import { moderniseV0 } from './v0-early-shapes.ts'

export const SYSTEM_PROMPT_PLUGIN = '@deepseek-ai/dsh-system-prompt'

export const V0: Dialect = {
  version: 0,
  closed: true,
  hasChunkEvents: true,
  hasSystemMessages: false,
  forkBoundary: 'header',
  origins: ['subagent'],
  replaceKeys: ['start', 'end'],
  subCallType: 'tool/code-dispatch',
  payloads: { ...corePayloads(false), ...subCallPayloads('tool/code-dispatch'), ...CARRIED_PAYLOADS },
  lateTypes: ['model/selection', 'subagent/model-selection-policy', 'session-log-deepseek/delivery-accepted'],
  modernise: moderniseV0,

  pluginSource: (plugin, fields) => ({ kind: 'plugin', plugin, ...fields }),
  systemSource: { kind: 'plugin', plugin: SYSTEM_PROMPT_PLUGIN },
  isCheckpoint: ({ kind, plugin }) => kind === 'plugin' && plugin === 'compact',
  admitsSource: () => true,
  toolMessage: (id, output) => ({
    id,
    role: 'user',
    source: { kind: 'tool', callId: output.toolCallId },
    content: [{ type: 'tool-result', ...output }],
  }),
  outputOf: ({ content }) => content[0] as ToolOutput,
}

export const V1: Dialect = {
  ...V0,
  version: 1,
  needsRelease: '0.2',
  hasSeqRanges: true,
  lateTypes: undefined,
  modernise: undefined,
}
