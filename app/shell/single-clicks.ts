import { useEventListener } from '@vueuse/core'

/** Controls that the user may well press twice in a row: toggles, and steppers that say so. */
const REPEATING = '[aria-pressed], [data-repeats]'

/** A double click or a held key acts once. The second press would repeat the action, or hit what took its place. */
export function actOncePerPress() {
  useEventListener(
    ['click', 'keydown'],
    (event: MouseEvent | KeyboardEvent) => {
      const isRepeat = event instanceof KeyboardEvent ? event.repeat && event.key === 'Enter' : event.detail > 1
      const control = isRepeat && event.target instanceof Element && event.target.closest('button, a')
      if (!control || control.matches(REPEATING)) return
      event.preventDefault()
      event.stopImmediatePropagation()
    },
    { capture: true },
  )
}
