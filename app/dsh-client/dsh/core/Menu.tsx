import type { ComponentType, ReactNode } from 'react'
import type { MenuProps } from '../../adapter.ts'
import { useMenuKeys } from './menu-keys.ts'

interface DshMenuProps {
  open: boolean
  portal: boolean
  anchor: ReactNode
  items: ({ type: 'label'; id: string; text: string } | { id: string; label: string })[]
  onSelect: (id: string) => void
  onClose: () => void
}

/** The loader's. A module that is missing would stop DSH's page if it were asked for at the top of the script. */
declare const require: (id: string) => { Menu: ComponentType<DshMenuProps> }

export function Menu({ groups, onClose, children }: MenuProps) {
  const { Menu: DshMenu } = require('@deepseek-ai/dsh-client-ui-primitives')
  useMenuKeys(groups !== undefined, onClose)
  const choices = groups?.flatMap(({ items }) => items) ?? []
  const items = (groups ?? []).flatMap((group, at) => [
    { type: 'label' as const, id: `group-${at}`, text: group.label },
    ...group.items.map((item) => ({ id: String(choices.indexOf(item)), label: item.label })),
  ])
  function select(id: string) {
    onClose()
    choices[Number(id)]?.choose()
  }
  return (
    <DshMenu open={groups !== undefined} portal anchor={children} items={items} onSelect={select} onClose={onClose} />
  )
}
