import { Icon } from '../../ActionButton.tsx'
import type { ClientAdapter, SessionMenuItem } from '../../adapter.ts'
import { useTexts } from '../../hooks.ts'
import { primitives } from '../core/primitives.ts'
import { fillSlot } from '../core/slots.tsx'
import type { Context } from './api.ts'

/** DSH's own entries end at 450. */
const ORDER = 500

interface Props {
  sessionId: string
  useMenuOpenState: () => [isOpen: boolean, setOpen: (isOpen: boolean) => void]
}

export function addToSessionMenu(ctx: Context, dsh: ClientAdapter, item: SessionMenuItem) {
  function Entry({ sessionId, useMenuOpenState }: Props) {
    const { MenuItemButton } = primitives()
    const [, setOpen] = useMenuOpenState()
    function choose() {
      setOpen(false)
      item.choose(sessionId)
    }
    return (
      <MenuItemButton icon={<Icon path={item.icon} />} onSelect={choose}>
        {useTexts(dsh, item.label)}
      </MenuItemButton>
    )
  }
  fillSlot(ctx, 'sidebar.workspaces.session.menu.item', { id: item.id, order: ORDER }, Entry)
}
