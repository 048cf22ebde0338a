import type { MenuProps } from '../../adapter.ts'
import { useMenuKeys } from './menu-keys.ts'
import { primitives } from './primitives.ts'

export function Menu({ groups, onClose, children }: MenuProps) {
  const { Menu: DshMenu } = primitives()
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
