import { join } from 'node:path'

export { CURRENT_DSH, OLDEST_DSH, TESTED_DSH } from '../../../.ci/dsh-version.js'

export const ROOT = join(import.meta.dirname, '../../..')
export const BUILT_APP = join(ROOT, 'dist/app')
export const BUILT_CLI = join(ROOT, 'dist/cli/message-forge.js')
/** A DSH, and the folder whose node_modules holds it. */
export interface Release {
  version: string
  folder: string
}
export const dshBin = ({ folder }: Release) => join(folder, 'node_modules/@deepseek-ai/dsh/lib/bin.js')
/** The Node on which to run the built command: the one that started `npm test`, which may be as old as 20. */
export const PRODUCT_NODE = process.env.FORGE_PRODUCT_NODE ?? process.execPath
