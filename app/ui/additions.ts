// How one feature adds a control to another's screen, though neither imports the other.
import type { Component, InjectionKey } from 'vue'

/** A feature lists these as `additions` in features/<name>/additions.ts, and the shell finds them there. */
export interface Addition {
  /**
   * - `toolbar`: a button in the toolbar of the cards.
   * - `overview`: a section of the side panel, while no card is open.
   * - `card`: a badge on a row. It takes the prop `card`.
   * - `inspector`: a strip above the open card's text. It takes the prop `card`.
   * - `selection`: a button beside the selected cards' others. It takes their `indexes`.
   */
  place: 'toolbar' | 'overview' | 'card' | 'inspector' | 'selection'
  order?: number
  load: () => Promise<{ default: Component }>
}

/** The additions whose code has arrived. */
export const ADDITIONS: InjectionKey<{ place: Addition['place']; component: Component }[]> = Symbol('additions')
