import { dirname, join } from 'node:path'
import * as v from 'valibot'
import { openCheckpointStore } from '../checkpoints/index.ts'
import { LIMITS, settingsOf } from '../checkpoints/settings.ts'
import { tryOrWarn } from '../warn.ts'

const section = v.nullish(v.object({ checkpoints: v.nullish(v.record(v.string(), v.unknown())) }))

/** The `checkpoints` section of the plugin's configuration. A bad option is named and left at its default. */
function limitsOf(config: unknown, folder: string) {
  const limits = {}
  tryOrWarn('reading the option "checkpoints"', () => {
    for (const [name, value] of Object.entries(v.parse(section, config)?.checkpoints ?? {})) {
      tryOrWarn(`reading the option "checkpoints.${name}"`, () => {
        if (!Object.hasOwn(LIMITS, name)) throw new Error(`the options are ${Object.keys(LIMITS).join(', ')}.`)
        settingsOf({ folder, [name]: value })
        Object.assign(limits, { [name]: value })
      })
    }
  })
  return limits
}

export function openStore(dataFolder: string, config: unknown) {
  const folder = join(dataFolder, 'checkpoints')
  return openCheckpointStore({ ...limitsOf(config, folder), folder, exclude: [dirname(dataFolder)] })
}
