import { Workbox } from 'workbox-window'
import { t } from '../locales/shell.ts'
import { notify } from './notices.ts'

/** The service worker looks here for the files that are not its own. vite.config.ts gives it the same name. */
const EARLIER_FILES = 'message-forge-earlier'
const OPEN_TAB = 'message-forge:tab'

/** An update deletes the old version's files, which the other tabs still load as they need them. */
async function keepFilesForOtherTabs() {
  const kept = await caches.open(EARLIER_FILES)
  for (const name of (await caches.keys()).filter((each) => each.startsWith('workbox-precache'))) {
    const cache = await caches.open(name)
    for (const request of await cache.keys()) {
      const response = await cache.match(request)
      if (response) await kept.put(request, response)
    }
  }
}

/** Every tab shares a lock for as long as it is open. The tab that finds it free is the only one. */
async function dropKeptFilesIfAlone() {
  await navigator.locks.request(OPEN_TAB, { ifAvailable: true }, async (lock) => lock && caches.delete(EARLIER_FILES))
  await navigator.locks.request(OPEN_TAB, { mode: 'shared' }, () => new Promise(() => undefined))
}

/** Caches the app, and offers each new version. Only the tab in which the user accepts is reloaded. */
export async function workOffline() {
  const workbox = new Workbox('./sw.js')
  let accepted = false

  async function update() {
    accepted = true
    if ((await navigator.serviceWorker.getRegistration())?.waiting) {
      // With a full disk, the other tabs ask to be reloaded instead.
      await keepFilesForOtherTabs().catch(console.warn)
      workbox.messageSkipWaiting()
    } else location.reload()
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
  await Promise.all([workbox.register(), dropKeptFilesIfAlone()]).catch(console.warn)
}
