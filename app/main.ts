import './styles/theme.css'
import './styles/base.css'
import { createPinia } from 'pinia'
import { createApp } from 'vue'
import { warmWorker } from './services/engine.ts'
import { bridge } from './services/host.ts'
import { notifyFailure } from './services/notices.ts'
import { isEmbedded } from './services/preferences.ts'
import AppShell from './shell/AppShell.vue'
import DialogShell from './shell/DialogShell.vue'

if (!bridge?.dialog) warmWorker()

const app = createApp(bridge?.dialog ? DialogShell : AppShell).use(createPinia())
app.config.errorHandler = notifyFailure
addEventListener('unhandledrejection', ({ reason }) => notifyFailure(reason))
app.mount('#app')

// Inside DSH a cached app could outlive an update of the plugin.
if (import.meta.env.PROD && !isEmbedded && 'serviceWorker' in navigator) {
  void import('./services/service-worker.ts').then(({ workOffline }) => workOffline())
}
