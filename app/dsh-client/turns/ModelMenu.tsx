import { useState } from 'react'
import type { ModelChoice, ModelGroup } from '../../../plugin-host/protocol/shapes.ts'
import { ActionButton } from '../ActionButton.tsx'
import type { ClientAdapter } from '../adapter.ts'
import { ask, type useAction, useTexts } from '../hooks.ts'
import { ICONS } from './icons.ts'
import { TEXTS } from './texts.ts'

interface Props {
  dsh: ClientAdapter
  action: ReturnType<typeof useAction>
  onChoose: (model: ModelChoice) => void
}

export function ModelMenu({ dsh, action, onChoose }: Props) {
  const t = useTexts(dsh, TEXTS)
  const [providers, setProviders] = useState<ModelGroup[]>()
  const toggle = async () => setProviders(providers ? undefined : await ask(dsh, 'models.list', {}))

  const groups = providers?.map(({ id: provider, name, models }) => ({
    label: name,
    items: models.map(({ id: model, name: label }) => ({ label, choose: () => onChoose({ provider, model }) })),
  }))
  return (
    <dsh.Menu groups={groups} onClose={() => setProviders(undefined)}>
      <ActionButton label={t.otherModel} icon={ICONS.more} onClick={() => action.run(toggle)} />
    </dsh.Menu>
  )
}
