import { join } from 'node:path'
import { defineConfig } from 'vite'

// DSH loads one classic script, and gives it React and its own components through `require`.
export default defineConfig({
  root: import.meta.dirname,
  publicDir: false,
  oxc: { jsx: { runtime: 'automatic', development: false } },
  build: {
    outDir: join(import.meta.dirname, '../../dist/client'),
    emptyOutDir: true,
    lib: { entry: 'main.ts', formats: ['cjs'], fileName: () => 'index.js' },
    rolldownOptions: {
      external: [/^react($|\/)/, /^@deepseek-ai\//],
      output: {
        postBanner: "window.__ModuleLoader__.load({id:'dsh-message-forge',factory(require){const exports={};",
        postFooter: 'return exports}})',
      },
    },
  },
})
