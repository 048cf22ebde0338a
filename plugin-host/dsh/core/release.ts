import { createRequire } from 'node:module'

/** DSH's packages share one version, and a plugin resolves the running DSH's own. */
export function dshVersion() {
  try {
    return (createRequire(import.meta.url)('@deepseek-ai/dsh-session/package.json') as { version: string }).version
  } catch {
    return undefined
  }
}

/** The releases between 0.1.0 and 0.2 have the later services under the same names, but those work differently. */
export const isOutdated = () => /^0\.1\.[1-9]/.test(dshVersion() ?? '')
