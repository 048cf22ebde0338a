import type { ComponentType, ReactElement, ReactNode } from 'react'

interface Primitives {
  Menu: ComponentType<{
    open: boolean
    portal: boolean
    anchor: ReactNode
    items: ({ type: 'label'; id: string; text: string } | { id: string; label: string })[]
    onSelect: (id: string) => void
    onClose: () => void
  }>
  MenuItemButton: ComponentType<{ icon: ReactNode; onSelect: () => void; children: ReactNode }>
  Tooltip: ComponentType<{ label: string; side: 'bottom'; children: ReactElement }>
}

/** The loader's. A module that is missing would stop DSH's page if it were asked for at the top of the script. */
declare const require: (id: string) => Primitives

/** DSH's own components. */
export const primitives = () => require('@deepseek-ai/dsh-client-ui-primitives')
