import { computedAsync } from '@vueuse/core'
import { bridge, callHost } from './host.ts'

async function askHost() {
  const { features } = await callHost('status.get', {})
  return features.some(({ name, off }) => name === 'delete' && !off)
}

/** Whether this DSH lets us delete sessions and erase secrets. The Host is asked at the first use. */
export const canDelete = computedAsync(() => Boolean(bridge) && askHost().catch(() => false), false, { lazy: true })
