import { readdirSync } from 'node:fs'
import js from '@eslint/js'
import { defineConfig, globalIgnores } from 'eslint/config'
import vue from 'eslint-plugin-vue'
import globals from 'globals'
import ts from 'typescript-eslint'

const UNTYPED = ['**/*.js', '**/*.test.ts', '**/*.fixture.ts', '**/vite.config.ts', 'e2e/**', '*.config.ts']
const FEATURES = readdirSync(new URL('app/features', import.meta.url))
/** A folder imports only from those before it. */
// prettier-ignore
const ENGINE_ORDER = ['api', 'container', 'rows', 'format', 'session', 'mend', 'pass', 'verdict', 'cards', 'search', 'rewrite', 'branch', 'import', 'edits', 'context', 'share', 'erase', 'repair', 'folder']
// prettier-ignore
const HOST_ORDER = ['checkpoints', 'edit-tool', 'protocol', 'settings', 'work', 'turns', 'history', 'attempts', 'sessions', 'edits', 'changes', 'rollback', 'trash', 'erase']

const NODE = { regex: '^node:', message: 'This code also runs in the browser.' }
const DSH = { regex: '^@deepseek-ai/', message: 'Only plugin-host/dsh/ and app/dsh-client/ know DSH.' }
const VUE = { regex: '^(vue|pinia)($|[/-])', message: 'Only the app knows Vue.' }
const folders = (names, message) => ({ regex: `(^|/)(${names.join('|')})/`, message })
const APP = folders(['app'], 'Nothing imports the app.')
const ENGINE_CODE = {
  regex: '(^|/)engine/(?!api/|session/)',
  message: 'Log logic runs in the worker: call it through services/.',
  allowTypeImports: true,
}
const ENGINE_INSIDE = { regex: '(^|/)engine/(?!host\\.ts)', message: 'The Host enters the engine by engine/host.ts.' }
const ENGINE_BEYOND_API = { regex: '(^|/)engine/(?!api/)', message: 'The browser imports the protocol too.' }
const HOST_CODE = { ...folders(['plugin-host'], 'Call the Host through its protocol.'), allowTypeImports: true }

/** Forbids static and dynamic imports alike: `no-restricted-imports` does not see `import()`. */
const layer = (files, ...patterns) => ({
  files,
  ignores: UNTYPED,
  rules: {
    '@typescript-eslint/no-restricted-imports': ['error', { patterns }],
    'no-restricted-syntax': [
      'error',
      ...patterns.map(({ regex, message }) => ({
        selector: `ImportExpression[source.value=/${regex.replaceAll('/', '\\u002f')}/]`,
        message,
      })),
    ],
  },
})
/** `patternsOf` gives what else a folder may not import. */
const inOrder = (root, order, patternsOf) =>
  order.flatMap((folder, at) =>
    [1, 2, 3].map((depth) =>
      layer([`${root}/${folder}${'/*'.repeat(depth)}`], ...patternsOf(folder), {
        regex: `^(\\.\\./){${depth}}(${[...order.slice(at + 1), 'dsh'].join('|')})/`,
        message: `The folders of ${root} import in the order that eslint.config.js lists.`,
      }),
    ),
  )
const appLayer = (files, ...patterns) => layer(files, NODE, DSH, ENGINE_CODE, HOST_CODE, ...patterns)

export default defineConfig(
  globalIgnores(['dist', 'test-results', 'playwright-report']),
  js.configs.recommended,
  ts.configs.strictTypeChecked,
  vue.configs['flat/recommended'],
  {
    languageOptions: { parserOptions: { parser: ts.parser, projectService: true, extraFileExtensions: ['.vue'] } },
    rules: {
      // Prettier owns the layout.
      ...vue.configs['no-layout-rules'].rules,
      // TypeScript reports unknown names itself, and knows each folder's globals.
      'no-undef': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': [
        'error',
        { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
      ],
    },
  },
  {
    files: UNTYPED,
    extends: [ts.configs.disableTypeChecked],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: { 'no-undef': 'error' },
  },

  appLayer(['app/**']),
  appLayer(['app/services/**'], folders(['features', 'ui'], 'Services know nothing of the screens.')),
  appLayer(['app/ui/**'], folders(['features', 'services'], 'Shared components hold no state.')),
  FEATURES.map((feature) =>
    appLayer([`app/features/${feature}/**`], {
      regex: `(^|/)(\\.\\.|features)/(${FEATURES.filter((other) => other !== feature).join('|')})/`,
      message: 'Features use services and ui, never each other.',
    }),
  ),
  layer(['app/dsh-client/**'], NODE, VUE, ENGINE_CODE, HOST_CODE, folders(['features'], 'The tab embeds the app.')),
  layer(['workers/**'], NODE, DSH, VUE, APP, HOST_CODE),
  layer(['workers/cli/**'], DSH, VUE, APP, HOST_CODE),
  inOrder('workers/engine', ENGINE_ORDER, () => [NODE, DSH, VUE, APP, HOST_CODE]),
  layer(['plugin-host/**'], DSH, VUE, APP, ENGINE_INSIDE),
  layer(['plugin-host/dsh/**'], VUE, APP, ENGINE_INSIDE),
  inOrder('plugin-host', HOST_ORDER, (folder) => [
    DSH,
    VUE,
    APP,
    folder === 'protocol' ? ENGINE_BEYOND_API : ENGINE_INSIDE,
  ]),
)
