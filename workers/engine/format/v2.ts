import { CARRIED_PAYLOADS, FEEDBACK_PAYLOADS } from './carried-shapes.ts'
import type { Dialect } from './dialect.ts'
import { corePayloads, subCallPayloads } from './payload-shapes.ts'
import { V1 } from './v0.ts'

export const V2: Dialect = {
  ...V1,
  version: 2,
  hasChunkEvents: false,
  forkBoundary: 'marker',
  payloads: { ...corePayloads(true), ...subCallPayloads(V1.subCallType), ...CARRIED_PAYLOADS, ...FEEDBACK_PAYLOADS },
}
