import * as v from 'valibot'
import { endpoint } from './endpoint.ts'

export const SETTING_GROUPS = ['editTool', 'checkpoints'] as const
export type SettingGroup = (typeof SETTING_GROUPS)[number]
export type SettingValues = Record<string, string | number | boolean>

/** The values in force. A group is absent while its part of the plugin is off. */
export type Settings = Partial<Record<SettingGroup, SettingValues>>

export const SETTING_ENDPOINTS = {
  'settings.get': endpoint(v.object({})).replies<Settings>(),
  /** Settings that it does not name stay as they are. */
  'settings.set': endpoint(
    v.object({
      group: v.picklist(SETTING_GROUPS),
      values: v.record(v.string(), v.union([v.string(), v.number(), v.boolean()])),
    }),
  ).replies<null>(),
}
