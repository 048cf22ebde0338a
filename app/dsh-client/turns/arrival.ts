// What the page still has to do for a session that it has just moved to. The user's next input ends it.
import { createStore } from '../store.ts'

export interface PagerPlace {
  turn: number
  /** Its distance from the top of the window. */
  top: number
  /** The label of the button that had the focus. */
  focused?: string | null
}

export const arrival = createStore<{ sessionId: string; pager?: PagerPlace } | undefined>(undefined)

export function arrive(sessionId: string, pager?: PagerPlace) {
  arrival.set({ sessionId, pager })
  const listening = new AbortController()
  function end() {
    listening.abort()
    arrival.set(undefined)
  }
  for (const type of ['pointerdown', 'keydown', 'wheel'])
    addEventListener(type, end, { capture: true, signal: listening.signal })
}

/** Rows above the pager get their height over the first paints. */
const SETTLING_PAINTS = 20

export const placeOf = (pager: Element, turn: number): PagerPlace => ({
  turn,
  top: pager.getBoundingClientRect().top,
  focused: pager.contains(document.activeElement) ? document.activeElement?.ariaLabel : undefined,
})

/** Puts a pager where the one that led here was, so that the same click or key goes on to the next attempt. */
export function takePlace(pager: HTMLElement, place: PagerPlace) {
  const scroller = pager.closest('[data-chat-flow]')?.closest('[data-conversation-scroll]')
  let paints = 0
  function hold() {
    if (arrival.get()?.pager !== place || !pager.isConnected) return
    const lowest =
      (scroller?.querySelector('[data-composer-seat]')?.getBoundingClientRect().top ?? Infinity) - pager.offsetHeight
    scroller?.scrollBy(0, pager.getBoundingClientRect().top - Math.min(place.top, lowest))
    // By now DSH has given the focus to the composer.
    if (paints === 0)
      [...pager.querySelectorAll('button')]
        .find(({ ariaLabel }) => ariaLabel === place.focused)
        ?.focus({ preventScroll: true })
    if (++paints < SETTLING_PAINTS) requestAnimationFrame(hold)
  }
  requestAnimationFrame(hold)
}
