// The one setting for the DSH that the tests run on: FORGE_DSH, an exact version. Without it, the pinned one.
import { readFileSync } from 'node:fs'

const { dependencies } = JSON.parse(readFileSync(new URL('../e2e/dsh/package.json', import.meta.url), 'utf8'))
const wanted = process.env.FORGE_DSH
if (wanted && !/^\d+\.\d+\.\d+(-[\w.]+)?$/.test(wanted))
  throw new Error(`FORGE_DSH must be an exact version, such as 0.1.7-rc.2, and not "${wanted}".`)

const pinned = dependencies['@deepseek-ai/dsh']
export const DSH_VERSION = wanted || pinned
export const OTHER_DSH = DSH_VERSION === pinned ? undefined : DSH_VERSION
export const DSH_FOLDER = OTHER_DSH ? `node_modules/.cache/dsh-${OTHER_DSH}` : 'e2e/dsh'
