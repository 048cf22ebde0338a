import { CARRIED_PAYLOADS, catalogPayload, FEEDBACK_PAYLOADS } from './carried-shapes.ts'
import type { Dialect } from './dialect.ts'
import { corePayloads, systemMessagePayload, subCallPayloads } from './payload-shapes.ts'
import { alwaysClosed, anyObject } from './shape.ts'
import { V2 } from './v2.ts'

export const carried = (...types: string[]) => Object.fromEntries(types.map((type) => [type, anyObject]))

export const V3: Dialect = {
  ...V2,
  version: 3,
  closed: false,
  hasSystemMessages: true,
  inheritsQueue: true,
  refusesStrayResults: true,
  retiredPresets: new Map([['code', 'ptc']]),
  replaceKeys: ['startSeq', 'endSeq'],
  subCallType: 'tool/ptc-dispatch',
  payloads: {
    ...corePayloads(true),
    ...subCallPayloads('tool/ptc-dispatch'),
    'system/message': alwaysClosed(systemMessagePayload),
    ...carried(...Object.keys({ ...CARRIED_PAYLOADS, ...FEEDBACK_PAYLOADS })),
    ...carried('deliverables/presented', 'image/offload', 'workspace/changes'),
    'subagent/catalog': catalogPayload,
  },
}
