import * as v from 'valibot'
import type { KnownEventTypes } from '../../workers/engine/api/event-types.ts'
import { endpoint } from './endpoint.ts'

export type FeatureName =
  'retry' | 'edits' | 'rollback' | 'handOver' | 'logs' | 'import' | 'archive' | 'commands' | 'editTool' | 'delete'

export interface Feature {
  name: FeatureName
  /** Absent while it is on. */
  off?: 'unknown-format' | 'lacking' | 'not-loaded' | 'failed'
  /** The error with which it failed. */
  detail?: string
}

export interface Status {
  forgeVersion: string
  dshVersion?: string
  /** The service by which the adapter was chosen. */
  adapter: string
  formatVersion: number
  runtime: string
  /** The installed command line's script. It names the user's folders, so it stays out of reports. */
  program: string
  features: Feature[]
}

export const STATUS_ENDPOINTS = {
  'status.get': endpoint(v.object({})).replies<Status>(),
  /** Null if this DSH does not tell. */
  'status.eventTypes': endpoint(v.object({})).replies<KnownEventTypes | null>(),
}
