import { join } from 'node:path'
import { DSH_FOLDER } from '../../.ci/dsh-version.js'

export const ROOT = join(import.meta.dirname, '../..')
export const BUILT_APP = join(ROOT, 'dist/app')
export const BUILT_CLI = join(ROOT, 'dist/cli/message-forge.js')
/** The folder whose node_modules holds the DSH under test. */
export const DSH_INSTALL = join(ROOT, DSH_FOLDER)
export const dshBin = (install = DSH_INSTALL) => join(install, 'node_modules/@deepseek-ai/dsh/lib/bin.js')
/** The Node on which to run the built command: the one that started `npm test`, which may be as old as 20. */
export const PRODUCT_NODE = process.env.FORGE_PRODUCT_NODE ?? process.execPath
