// While a tab's iframe waits out of sight, it draws its log once. The click then finds the cards fetched, and the code
// loaded and compiled.
import { promiseTimeout, until } from '@vueuse/core'
import type { Pinia } from 'pinia'
import { createApp } from 'vue'
import { useOpenLog } from '../services/open-log.ts'
import AppShell from './AppShell.vue'
import { loadViewer } from './screens.ts'

/** Long enough for the cards and the features' additions to arrive. */
const DRAWN_MS = 200

/** Ends at once when the iframe is shown. */
export async function warmUpViewer(pinia: Pinia, whenShown: Promise<void>) {
  const log = useOpenLog(pinia)
  const isReady = Promise.all([loadViewer(), until(() => log.summary).toBeTruthy()]).then(
    () => true,
    // If the viewer cannot be fetched, the tab says so when it is shown.
    () => false,
  )
  if (!(await Promise.race([whenShown, isReady]))) return
  const unseen = createApp(AppShell).use(pinia)
  unseen.mount('#app')
  await Promise.race([whenShown, promiseTimeout(DRAWN_MS)])
  unseen.unmount()
}
