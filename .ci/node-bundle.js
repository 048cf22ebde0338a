// The Vite configuration of a self-contained Node program that uses the engine.
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

const zstdFolder = dirname(createRequire(import.meta.url).resolve('@bokuweb/zstd-wasm'))

/** The library reads zstd.wasm from the folder of the script that it is part of. */
const zstdWasm = {
  name: 'zstd-wasm',
  transform: (code, id) => (id.includes('zstd-wasm') ? code.replaceAll('__dirname', 'import.meta.dirname') : undefined),
  generateBundle() {
    this.emitFile({ type: 'asset', fileName: 'zstd.wasm', source: readFileSync(join(zstdFolder, 'zstd.wasm')) })
  },
}

/** Builds `entries`, which maps output names to source files, into dist/`folder`. */
export const nodeBundle = (folder, entries) => ({
  root: join(import.meta.dirname, '..'),
  publicDir: false,
  ssr: { noExternal: true },
  plugins: [zstdWasm],
  build: {
    ssr: true,
    outDir: join('dist', folder),
    target: 'node20',
    license: { fileName: 'LICENSES.md' },
    // DSH's packages must be the running DSH's own copies.
    rolldownOptions: {
      input: entries,
      external: /^@deepseek-ai\//,
      output: {
        chunkFileNames: '[name]-[hash].js',
        // Node fills in `import.meta` at its first use, and leaves it empty if the loader has let go of the module by then.
        postBanner: ({ isEntry }) => (isEntry ? '' : 'void import.meta.url;'),
      },
    },
  },
})
