import type { Host } from '../host.ts'
import type { Handlers } from '../protocol/endpoint.ts'
import type { ERASE_ENDPOINTS } from '../protocol/erase.ts'

export const eraseHandlers = (host: Host): Handlers<typeof ERASE_ENDPOINTS> => ({
  'secret.find': async (request) => (await import('./requests.ts')).findSecret(host, request),
  'secret.erase': async (request) => (await import('./requests.ts')).eraseSecret(host, request),
})
