// The settings that have a form. They live where a user would write them, in the profile's patch file.
import type { HostAdapter, RowConfig } from '../adapter.ts'
import { LIMITS, settingsOf } from '../checkpoints/settings.ts'
import { parseConfig } from '../edit-tool/config.ts'
import { isRecord } from '../is-record.ts'
import { type Handlers, HostRefusal } from '../protocol/endpoint.ts'
import { failed } from '../protocol/refusals.ts'
import type { SETTING_ENDPOINTS, SettingValues } from '../protocol/settings.ts'
import { reasonOf } from '../reason.ts'

interface Group {
  row: string
  defaults: SettingValues
  of: (config: RowConfig) => RowConfig
  /** Throws if a setting is wrong. */
  into: (config: RowConfig, section: RowConfig) => RowConfig
}

const turnIsRunning = () =>
  new HostRefusal('busy', 'A turn is running. Save when it has ended.', '有一轮对话正在运行，请在它结束后保存。')

export function settingHandlers(dsh: HostAdapter): Handlers<typeof SETTING_ENDPOINTS> {
  // Commands and trusted folders run code, so only the file can set them.
  const { mode, fuzzyMatch, diagnosticsOnEdit, formatOnWrite, lspTimeoutMs } = parseConfig({})
  const editTool: Group = {
    row: 'message-forge-edit-tool',
    defaults: { mode, fuzzyMatch, diagnosticsOnEdit, formatOnWrite, lspTimeoutMs },
    of: (config) => config,
    into(_, section) {
      parseConfig(section)
      return section
    },
  }
  const checkpoints: Group = {
    row: 'message-forge',
    defaults: { ...LIMITS },
    of: (config) => (isRecord(config.checkpoints) ? config.checkpoints : {}),
    into(config, section) {
      settingsOf({ ...section, folder: dsh.dataFolder })
      return { ...config, checkpoints: section }
    },
  }

  function valuesOf({ row, defaults, of }: Group) {
    const config = dsh.config?.read(row)
    const set = Object.entries(config ? of(config) : {}).filter(
      ([name, value]) => typeof value === typeof defaults[name],
    )
    return config && ({ ...defaults, ...Object.fromEntries(set) } as SettingValues)
  }

  return {
    'settings.get': () => ({ editTool: valuesOf(editTool), checkpoints: valuesOf(checkpoints) }),
    async 'settings.set'({ group: name, values }) {
      const { row, defaults, of, into } = { editTool, checkpoints }[name]
      const unknown = Object.keys(values).find((setting) => !Object.hasOwn(defaults, setting))
      if (unknown ?? !dsh.config) throw failed(`${unknown ?? name} cannot be set here.`)
      // DSH starts the plugin anew, and a running turn would lose its checkpoint or its tool.
      if (dsh.liveSessions().some((session) => !session.isIdle())) throw turnIsRunning()
      const changed = (config: RowConfig) => {
        // A default is left out, so that it follows later releases.
        const kept = Object.entries({ ...of(config), ...values }).filter(
          ([setting, value]) => value !== defaults[setting],
        )
        return into(config, Object.fromEntries(kept))
      }
      await dsh.config.change(row, changed).catch((error: unknown) => Promise.reject(failed(reasonOf(error))))
      return null
    },
  }
}
