import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { mergeConfig } from 'vite'
import { nodeBundle } from '../.ci/node-bundle.js'
import { GRAMMAR_FILES, grammarFile } from './edit-tool/syntax/grammar-files.ts'

/** Ships the edit tool's grammars, which are all under the MIT licence, in a folder beside the code. */
const grammars = {
  name: 'grammars',
  load: (id) =>
    id.endsWith('/grammar-files.ts')
      ? 'export const grammarFile = (name) => `${import.meta.dirname}/grammars/${name}.wasm`'
      : undefined,
  generateBundle() {
    const ship = (name, path) =>
      this.emitFile({ type: 'asset', fileName: `grammars/${name}`, source: readFileSync(path) })
    for (const name of Object.keys(GRAMMAR_FILES)) ship(`${name}.wasm`, grammarFile(name))
    ship('LICENSE-c', join(dirname(grammarFile('c')), 'LICENSE'))
    ship('LICENSE', join(dirname(grammarFile('python')), '../LICENSE'))
  },
}

const bundle = nodeBundle('host', {
  index: 'plugin-host/dsh/plugin.ts',
  'edit-tool': 'plugin-host/dsh/edit-tool/plugin.ts',
  'erase-worker': 'plugin-host/erase/erase-worker.ts',
  'checkpoint-worker': 'plugin-host/checkpoints/checkpoint-worker.ts',
})

export default mergeConfig(bundle, {
  plugins: [grammars],
  build: {
    rolldownOptions: {
      // Tree-sitter's loader has an `eval` for JavaScript inside a grammar, which ours do not hold.
      checks: { eval: false },
      // Importing one name from engine/host.ts must not load the whole engine while DSH starts.
      treeshake: { moduleSideEffects: [{ test: /workers[\\/]engine[\\/]/, sideEffects: false }] },
    },
  },
})
