// Every call from the browser to the Host. A feature adds its file of endpoints here, and its handlers to features.ts.
import { ATTEMPT_ENDPOINTS } from './attempts.ts'
import { CHANGE_ENDPOINTS } from './changes.ts'
import { EDIT_ENDPOINTS } from './edits.ts'
import type { Answer, ReplyOf, RequestOf } from './endpoint.ts'
import { ERASE_ENDPOINTS } from './erase.ts'
import { ROLLBACK_ENDPOINTS } from './rollback.ts'
import { LOG_ENDPOINTS } from './logs.ts'
import { SETTING_ENDPOINTS } from './settings.ts'
import { STATUS_ENDPOINTS } from './status.ts'
import { WORK_ENDPOINTS } from './work.ts'
import { TRASH_ENDPOINTS } from './trash.ts'

export const ENDPOINTS = {
  ...STATUS_ENDPOINTS,
  ...ATTEMPT_ENDPOINTS,
  ...ROLLBACK_ENDPOINTS,
  ...CHANGE_ENDPOINTS,
  ...EDIT_ENDPOINTS,
  ...LOG_ENDPOINTS,
  ...SETTING_ENDPOINTS,
  ...WORK_ENDPOINTS,
  ...TRASH_ENDPOINTS,
  ...ERASE_ENDPOINTS,
}

export type EndpointName = keyof typeof ENDPOINTS
export type HostRequest<Name extends EndpointName> = RequestOf<(typeof ENDPOINTS)[Name]>
export type HostReply<Name extends EndpointName> = ReplyOf<(typeof ENDPOINTS)[Name]>

/** Never rejects: a lost connection is a refusal too. */
export type CallHost = <Name extends EndpointName>(
  name: Name,
  request: HostRequest<Name>,
) => Promise<Answer<HostReply<Name>>>
