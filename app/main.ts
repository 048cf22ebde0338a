import './styles/theme.css'
import './styles/base.css'
import './styles/layout.css'
import { createPinia } from 'pinia'
import { createApp } from 'vue'
import { warmWorker } from './services/engine.ts'
import { bridge } from './services/host.ts'
import { openLiveSession } from './services/live-session.ts'
import { notifyFailure } from './services/notices.ts'
import { isEmbedded } from './services/preferences.ts'
import AppShell from './shell/AppShell.vue'
import DialogShell from './shell/DialogShell.vue'

const isOneScreen = Boolean(bridge?.dialog?.screen)
if (!isOneScreen) warmWorker()

const app = createApp(isOneScreen ? DialogShell : AppShell).use(createPinia())
app.config.errorHandler = notifyFailure
addEventListener('unhandledrejection', ({ reason }) => notifyFailure(reason))

const sessionId = isOneScreen ? undefined : bridge?.surroundings().sessionId
// Before the first paint, so that the list of sessions does not flash by.
if (sessionId)
  void openLiveSession(sessionId)
    .catch(notifyFailure)
    .then(() => app.mount('#app'))
else app.mount('#app')

// Inside DSH a cached app could outlive an update of the plugin.
if (import.meta.env.PROD && !isEmbedded && 'serviceWorker' in navigator) {
  void import('./services/service-worker.ts').then(({ workOffline }) => workOffline())
}
