import { Workbox } from 'workbox-window'
import { t } from '../locales/shell.ts'
import { notify } from './notices.ts'

/** Caches the app, and offers each new version. Only the tab in which the user accepts is reloaded. */
export async function workOffline() {
  const workbox = new Workbox('./sw.js')
  let accepted = false

  async function update() {
    accepted = true
    if ((await navigator.serviceWorker.getRegistration())?.waiting) workbox.messageSkipWaiting()
    else location.reload()
  }

  workbox.addEventListener('waiting', () =>
    notify({
      tone: 'info',
      title: () => t('updateReady'),
      detail: () => t('updateKeeps'),
      action: { label: () => t('update'), run: update },
    }),
  )
  workbox.addEventListener('controlling', () => {
    if (accepted) location.reload()
  })
  // Private windows may refuse a service worker. The app then works, only not offline.
  await workbox.register().catch(console.warn)
}
