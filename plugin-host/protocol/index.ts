// Every call from the browser to the Host. A feature adds its file of endpoints here, and its handlers to features.ts.
import { ATTEMPT_ENDPOINTS } from './attempts.ts'
import type { Answer, ReplyOf, RequestOf } from './endpoint.ts'

export const ENDPOINTS = {
  ...ATTEMPT_ENDPOINTS,
}

export type EndpointName = keyof typeof ENDPOINTS
export type HostRequest<Name extends EndpointName> = RequestOf<(typeof ENDPOINTS)[Name]>
export type HostReply<Name extends EndpointName> = ReplyOf<(typeof ENDPOINTS)[Name]>

/** Never rejects: a lost connection is a refusal too. */
export type CallHost = <Name extends EndpointName>(
  name: Name,
  request: HostRequest<Name>,
) => Promise<Answer<HostReply<Name>>>
