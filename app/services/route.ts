// Where the user is. It lives in the hash, so any static host and any sub-path will do.
import { type Component, shallowRef } from 'vue'

/** A feature lists its screens as `screens` in features/<name>/screens.ts, and the shell finds them there. */
export interface Screen {
  id: string
  /**
   * An `app` screen stands alone. A `log` screen is a tab of the open log. The first of each is the default.
   * A `dialog` screen fills a dialog that a button in DSH opens by its id.
   */
  scope: 'app' | 'log' | 'dialog'
  order?: number
  /** A screen without a label has no tab. */
  label?: () => string
  load: () => Promise<{ default: Component }>
}

export interface Route {
  screen?: string
  log?: string
  /** The index of a card to show. */
  card?: string
  /** In place of `card`: the seq of its first event. */
  seq?: string
  /** Words to mark in the cards. */
  find?: string
  /** `size` lists the largest cards first. */
  sort?: string
}

const current = (): Route => Object.fromEntries(new URLSearchParams(location.hash.slice(1)))

export const route = shallowRef(current())
addEventListener('hashchange', () => (route.value = current()))

export const hrefOf = (to: Route) =>
  `#${new URLSearchParams(Object.entries(to).filter((pair): pair is [string, string] => Boolean(pair[1]))).toString()}`

export function navigate(to: Route, { replace = false } = {}) {
  history[replace ? 'replaceState' : 'pushState'](null, '', hrefOf(to))
  route.value = to
}
