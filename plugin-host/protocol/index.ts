// Every call from the browser to the Host. A feature adds its file of endpoints here, and its handlers to features.ts.
import { ATTEMPT_ENDPOINTS } from './attempts.ts'
import { EDIT_ENDPOINTS } from './edits.ts'
import type { Answer, ReplyOf, RequestOf } from './endpoint.ts'
import { ROLLBACK_ENDPOINTS } from './rollback.ts'
import { LOG_ENDPOINTS } from './logs.ts'
import { STATUS_ENDPOINTS } from './status.ts'

export const ENDPOINTS = {
  ...STATUS_ENDPOINTS,
  ...ATTEMPT_ENDPOINTS,
  ...ROLLBACK_ENDPOINTS,
  ...EDIT_ENDPOINTS,
  ...LOG_ENDPOINTS,
}

export type EndpointName = keyof typeof ENDPOINTS
export type HostRequest<Name extends EndpointName> = RequestOf<(typeof ENDPOINTS)[Name]>
export type HostReply<Name extends EndpointName> = ReplyOf<(typeof ENDPOINTS)[Name]>

/** Never rejects: a lost connection is a refusal too. */
export type CallHost = <Name extends EndpointName>(
  name: Name,
  request: HostRequest<Name>,
) => Promise<Answer<HostReply<Name>>>
