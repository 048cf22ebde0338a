import type { ReactNode } from 'react'
import { primitives } from './dsh/core/primitives.ts'

interface Props {
  label: string
  /** The outline of a 24 by 24 icon, as SVG path data. */
  icon: string
  /** Shows the label beside the icon, and not only as a tooltip. */
  labelled?: boolean
  disabled?: boolean
  /** Quick clicks each count. */
  repeatable?: boolean
  onClick: () => void
}

export const Icon = ({ path }: { path: string }) => (
  <svg className="forge-icon" viewBox="0 0 24 24" aria-hidden>
    <path d={path} />
  </svg>
)

/** Looks like the buttons under DSH's own messages. */
export function ActionButton({ label, icon, labelled, disabled, repeatable, onClick }: Props): ReactNode {
  const { Tooltip } = primitives()
  const button = (
    <button
      type="button"
      className="forge-action"
      aria-label={label}
      data-icon-only={!labelled}
      // A button that is really disabled would lose the focus, and not get it back from its dialog.
      aria-disabled={disabled}
      // The second click of a double click may land on the row that has taken this one's place.
      onClick={({ detail }) => !disabled && (detail < 2 || repeatable) && onClick()}
    >
      <Icon path={icon} />
      {labelled && <span>{label}</span>}
    </button>
  )
  return labelled ? (
    button
  ) : (
    <Tooltip label={label} side="bottom">
      {button}
    </Tooltip>
  )
}
