import './styles/theme.css'
import './styles/base.css'
import './styles/layout.css'
import { createPinia } from 'pinia'
import { createApp } from 'vue'
import { warmWorker } from './services/engine.ts'
import { bridge } from './services/host.ts'
import { followOpenLog, openLiveSession, readAhead } from './services/live-session.ts'
import { notifyFailure } from './services/notices.ts'
import { isEmbedded } from './services/preferences.ts'
import { navigate, route } from './services/route.ts'
import { keepWorkWithDsh } from './services/work-sync.ts'
import AppShell from './shell/AppShell.vue'
import DialogShell from './shell/DialogShell.vue'
import { dialogScreen, loadScreen } from './shell/screens.ts'
import { actOncePerPress } from './shell/single-clicks.ts'
import { warmUpViewer } from './shell/warm-up.ts'

const isOneScreen = Boolean(bridge?.dialog?.screen)
if (!isOneScreen) warmWorker()

const pinia = createPinia()
const app = createApp(isOneScreen ? DialogShell : AppShell).use(pinia)
app.config.errorHandler = notifyFailure
addEventListener('unhandledrejection', ({ reason }) => notifyFailure(reason))
actOncePerPress()

async function show() {
  if (bridge && !isOneScreen) {
    followOpenLog()
    keepWorkWithDsh()
  }

  const sessionId = isOneScreen ? undefined : bridge?.surroundings().sessionId
  // Before the first paint, so that the list of sessions does not flash by.
  if (sessionId) await openLiveSession(sessionId).catch(notifyFailure)
  if (sessionId && bridge?.dialog?.params) navigate({ ...route.value, ...bridge.dialog.params }, { replace: true })
  app.mount('#app')
}

let whenShown = bridge?.whenShown
if (bridge && !bridge.dialog) {
  readAhead(bridge)
  whenShown = warmUpViewer(pinia, bridge.whenShown)
    .catch(console.warn)
    .then(() => bridge?.whenShown)
}
const likelyScreen = dialogScreen(bridge?.dialog?.screen)
// If this fails, the dialog tries again when it is shown.
if (likelyScreen) loadScreen(likelyScreen).catch(console.warn)
void (whenShown?.then(show) ?? show())

// Inside DSH a cached app could outlive an update of the plugin.
if (import.meta.env.PROD && !isEmbedded && 'serviceWorker' in navigator) {
  void import('./services/service-worker.ts').then(({ workOffline }) => workOffline())
}
