import type { ClientAdapter } from '../../adapter.ts'
import { Guard } from '../../Guard.tsx'
import { SettingsForms } from '../../settings/SettingsForms.tsx'
import type { Context } from './api.ts'

const SLOT = 'plugins.bundle.config'

export function addSettings({ slots }: Context, dsh: ClientAdapter) {
  const options = { name: SLOT, key: 'dsh-message-forge' }
  slots.inject(SLOT, () =>
    slots.register(options, () => (
      <Guard>
        <SettingsForms dsh={dsh} />
      </Guard>
    )),
  )
}
