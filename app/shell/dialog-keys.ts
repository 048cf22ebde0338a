import { onKeyStroke } from '@vueuse/core'
import { bridge } from '../services/host.ts'

/** Keys that are pressed in an iframe never reach DSH's dialog around it. */
export const closeOnEscape = (isWanted: (event: KeyboardEvent) => boolean = () => true) =>
  onKeyStroke('Escape', (event) => {
    if (!event.defaultPrevented && !document.querySelector('dialog[open]') && isWanted(event)) bridge?.dialog?.close()
  })
