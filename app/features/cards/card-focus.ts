// Where the focus should go next. That place may still be loading, so it takes the focus itself once it is there.
import { useEventListener } from '@vueuse/core'
import { shallowRef, watchPostEffect } from 'vue'

type Place = 'list' | 'inspector' | 'editor'

export const wantedFocus = shallowRef<Place>()

// Whatever the user does meanwhile counts for more.
useEventListener(['pointerdown', 'focusin', 'input'], () => (wantedFocus.value = undefined), { capture: true })

/** `find` gives nothing until the place is ready, and runs again when the state that it read changes. */
export function useFocusPlace(place: Place, find: () => Pick<HTMLElement, 'focus'> | null | undefined) {
  watchPostEffect(() => {
    const target = wantedFocus.value === place && find()
    if (!target) return
    wantedFocus.value = undefined
    target.focus({ preventScroll: place === 'list' })
  })
}
