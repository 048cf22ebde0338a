import { fileURLToPath } from 'node:url'
import vue from '@vitejs/plugin-vue'
import { defineConfig, type Plugin } from 'vite'
import { VitePWA } from 'vite-plugin-pwa'

const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self'",
  "img-src 'self' blob:",
  "connect-src 'self'",
  "worker-src 'self'",
  "manifest-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ')

/** In the page itself, because a static host sends no headers of ours. The dev server needs inline styles. */
const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: (html) =>
    html.replace('<title>', `<meta http-equiv="Content-Security-Policy" content="${POLICY}" />\n    <title>`),
}

/** The preset is one module, and its GCP rule reads key files through Node. That rule never runs here. */
const secretlintInBrowser: Plugin = {
  name: 'secretlint-in-browser',
  enforce: 'pre',
  resolveId: (id, importer) => (id.startsWith('node:') && importer?.includes('@secretlint') ? '\0no-node' : undefined),
  load: (id) => (id === '\0no-node' ? 'export default {}' : undefined),
}

/** Workers are built inside a plugin, which would be reported as a slow one. */
const rolldownOptions = { checks: { bundlerTimings: false } }

/** The hundred languages of syntax colours lie apart, so that installing the app does not fetch them all. */
const LANGUAGE_CODE = /@codemirror\/(lang-(?!json)|legacy-modes)|@lezer\/(?!common|highlight|lr|json)/
const chunkFileNames = ({ moduleIds }) =>
  moduleIds.length && moduleIds.every((id) => LANGUAGE_CODE.test(id))
    ? 'assets/languages/[name]-[hash].js'
    : 'assets/[name]-[hash].js'

export default defineConfig({
  root: fileURLToPath(new URL('.', import.meta.url)),
  base: './',
  publicDir: '../public',
  build: {
    outDir: '../dist/app',
    emptyOutDir: true,
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    rolldownOptions: { ...rolldownOptions, output: { chunkFileNames } },
  },
  worker: { format: 'es', plugins: () => [secretlintInBrowser], rolldownOptions },
  define: { __VUE_OPTIONS_API__: false },
  plugins: [
    vue(),
    contentSecurityPolicy,
    VitePWA({
      injectRegister: false,
      registerType: 'prompt',
      workbox: {
        globPatterns: ['**/*.{html,js,css,wasm,svg,png,zstd}'],
        globIgnores: ['assets/languages/**'],
        runtimeCaching: [
          {
            urlPattern: /\/assets\/languages\//,
            handler: 'CacheFirst',
            options: { cacheName: 'message-forge-languages' },
          },
          {
            // Tabs of an earlier version find their files here: see services/service-worker.ts.
            urlPattern: /\/assets\//,
            handler: async ({ request }) =>
              (await caches.match(request, { cacheName: 'message-forge-earlier', ignoreVary: true })) ?? fetch(request),
          },
        ],
        clientsClaim: true,
        // The app has one address. A fallback page would also answer for the host's other pages below it.
        navigateFallback: null,
        ignoreURLParametersMatching: [/./],
      },
      manifest: {
        name: 'Message Forge',
        short_name: 'Message Forge',
        description: 'Open, diagnose and repair DeepSeek Harness session logs, offline.',
        display: 'standalone',
        theme_color: '#ffffff',
        background_color: '#ffffff',
        icons: [
          { src: 'icon.svg', sizes: 'any', type: 'image/svg+xml' },
          { src: 'icon-192.png', sizes: '192x192', type: 'image/png' },
          { src: 'icon-512.png', sizes: '512x512', type: 'image/png' },
          { src: 'icon-maskable.png', sizes: '512x512', type: 'image/png', purpose: 'maskable' },
        ],
        file_handlers: [
          {
            action: './',
            accept: { 'application/zstd': ['.zstd'], 'application/jsonl': ['.jsonl'], 'application/zip': ['.zip'] },
          },
        ],
        launch_handler: { client_mode: 'focus-existing' },
      },
    }),
  ],
})
