import { join } from 'node:path'
import { defineConfig } from 'vite'

export default defineConfig({
  root: import.meta.dirname,
  publicDir: false,
  ssr: { noExternal: true },
  build: {
    ssr: join(import.meta.dirname, '../dsh/edit-tool/plugin.ts'),
    outDir: join(import.meta.dirname, '../../dist/edit-tool'),
    emptyOutDir: true,
    target: 'node20',
    license: { fileName: 'LICENSES.md' },
    // DSH's packages must be the running DSH's own copies.
    rolldownOptions: { external: /^@deepseek-ai\//, output: { entryFileNames: 'index.js' } },
  },
})
