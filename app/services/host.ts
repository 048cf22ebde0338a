// The app's side of DSH. `bridge` is absent when the app runs alone.
import { createEventHook } from '@vueuse/core'
import { shallowRef } from 'vue'
import type { Answer, Refusal } from '../../plugin-host/protocol/endpoint.ts'
import type { EndpointName, HostReply, HostRequest } from '../../plugin-host/protocol/index.ts'
import { inLanguage } from '../locales/i18n.ts'
import type { BridgedIframe } from './bridge.ts'
import { imposed } from './preferences.ts'

export const bridge = (window.frameElement as BridgedIframe | null)?.messageForge

/** The session whose tab or dialog this is, and whether it is running. */
export const surroundings = shallowRef(bridge?.surroundings())

const sessionChange = createEventHook()
/** Runs for each new event of the session, so throttle what it starts. */
export const onSessionChange = sessionChange.on
/** After a write of ours, which may have gone to another session than the tab's. */
export const noteSessionChange = () => void sessionChange.trigger()

/** The Host said no. The message is in the user's language, and fit to show. */
export class HostRefused extends Error {
  readonly refusal: Refusal

  constructor(refusal: Refusal) {
    super(inLanguage(refusal))
    this.refusal = refusal
  }
}

/** Throws `HostRefused`. */
export async function callHost<Name extends EndpointName>(
  name: Name,
  request: HostRequest<Name>,
): Promise<HostReply<Name>> {
  return replyOf(await bridge?.call(name, request))
}

/** Throws `HostRefused`. */
export function replyOf<Reply>(answer?: Answer<Reply>) {
  if (!answer) throw new Error('This works only inside DSH.')
  if (!answer.ok) throw new HostRefused(answer.refusal)
  return answer.value
}

void bridge?.whenShown.then(() => {
  const follow = () => {
    const { theme, language } = (surroundings.value = bridge.surroundings())
    Object.assign(imposed, { theme, language })
    noteSessionChange()
  }
  follow()
  addEventListener('pagehide', bridge.watch(follow))
  addEventListener('pagehide', bridge.lendLook(document.documentElement))
})
