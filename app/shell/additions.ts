import { until } from '@vueuse/core'
import { type Component, provide, shallowReactive } from 'vue'
import { useOpenLog } from '../services/open-log.ts'
import { type Addition, ADDITIONS } from '../ui/additions.ts'

const byFeature = import.meta.glob<Addition[]>('../features/*/additions.ts', { eager: true, import: 'additions' })

/** Loads the additions once a log has been read, so that they never delay its first cards. */
export function provideAdditions() {
  const log = useOpenLog()
  const loaded = shallowReactive<{ place: Addition['place']; component: Component }[]>([])
  provide(ADDITIONS, loaded)

  async function loadAll() {
    const all = Object.values(byFeature)
      .flat()
      .sort((a, b) => (a.order ?? 0) - (b.order ?? 0))
    const loading = all.map(async ({ place, load }) => ({ place, component: (await load()).default }))
    loaded.push(...(await Promise.all(loading)))
  }
  void until(() => log.summary)
    .toBeTruthy()
    .then(loadAll)
}
