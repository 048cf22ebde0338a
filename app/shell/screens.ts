import { type Component, shallowReactive } from 'vue'
import type { Screen } from '../services/route.ts'

const byFeature = import.meta.glob<Screen[]>('../features/*/screens.ts', { eager: true, import: 'screens' })

export const SCREENS = Object.values(byFeature)
  .flat()
  .sort((a, b) => (a.order ?? 0) - (b.order ?? 0))

/** Screens whose code has arrived. They are drawn in the same paint that asks for them. */
export const loadedScreens = shallowReactive(new Map<string, Component>())

export async function loadScreen({ id, load }: Screen) {
  loadedScreens.set(id, (await load()).default)
}

export const dialogScreen = (id?: string) => SCREENS.find((screen) => screen.scope === 'dialog' && screen.id === id)

/** Fetches the first screen of an open log ahead of time. */
export async function loadViewer() {
  const viewer = SCREENS.find(({ scope }) => scope === 'log')
  if (viewer) await loadScreen(viewer)
}
