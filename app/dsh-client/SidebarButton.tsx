import { Icon } from './ActionButton.tsx'
import type { SidebarProps } from './adapter.ts'
import { openWorkbench } from './iframe.ts'
import { useTexts } from './hooks.ts'

const IMPORT_ICON = 'M12 3v12M7.5 10.5L12 15l4.5-4.5M3 15v3a3 3 0 0 0 3 3h12a3 3 0 0 0 3-3v-3'

/** DSH shows tabs only on a session that has begun, and a user who comes to rescue a log may have none. */
export function SidebarButton({ dsh, wide }: SidebarProps) {
  const label = useTexts(dsh, { en: 'Import or repair', zh: '导入或修复' })
  return (
    <button
      type="button"
      className="forge-sidebar"
      data-wide={wide}
      aria-label={label}
      title={wide ? undefined : label}
      onClick={() => openWorkbench(dsh)}
    >
      <Icon path={IMPORT_ICON} />
      {wide && label}
    </button>
  )
}
