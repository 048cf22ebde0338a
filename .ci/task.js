// Usage: node .ci/task.js install | test | quick [FILTER...] | browser [FILTER...] | outside | bench [NAME...]
// Each task does its own set-up first.
import { installChromium, installDsh, installPackages, installTestNode, npm, run } from './setup.js'

const VITEST = ['node_modules/vitest/vitest.mjs', 'run']
const PLAYWRIGHT = ['node_modules/@playwright/test/cli.js', 'test']
/** Tests that drive real programs, and those that try hundreds of generated cases or very large ones. */
const SLOW_TESTS = [
  'e2e/**',
  '**/{corpus,fuzz,properties,random-*,skimming,resuming,tangles,losses,limits,large*,killed}.test.ts',
]

/** Returns a function that runs a script on the tests' Node. */
function setUpTests() {
  // Tests start the built command on the Node that the user has, which may be older than their own.
  process.env.FORGE_PRODUCT_NODE ??= process.execPath
  installPackages()
  const node = installTestNode()
  installChromium()
  installDsh(node)
  return (...args) => run(node, args)
}

const build = () => run(process.execPath, ['.ci/build.js'])

const TASKS = {
  install: installPackages,

  test() {
    const node = setUpTests()
    npm('run', 'lint')
    npm('run', 'typecheck')
    build()
    node(...VITEST)
    node(...PLAYWRIGHT)
  },

  /** The unit tests, or every Vitest file whose path matches. */
  quick(...filters) {
    const node = setUpTests()
    // Some tests in e2e/ start the built command.
    if (filters.length) build()
    const chosen = filters.length ? filters : SLOW_TESTS.map((files) => `--exclude=${files}`)
    // Vitest would leave one core idle, which on two cores is half the machine.
    node(...VITEST, '--maxWorkers=100%', ...chosen)
  },

  /** The tests that need a browser or a running DSH. */
  browser(...filters) {
    const node = setUpTests()
    build()
    node(...PLAYWRIGHT, ...filters)
  },

  /** The tests of the data in the folder that FORGE_SHARED names, against what is already built. */
  outside() {
    const node = setUpTests()
    node(...VITEST, 'e2e/outside/', '--passWithNoTests')
    node(...PLAYWRIGHT, 'e2e/outside/', '--pass-with-no-tests')
  },

  bench(...names) {
    const node = setUpTests()
    build()
    node('e2e/bench/run.ts', ...names)
  },
}

const [name, ...args] = process.argv.slice(2)
if (!Object.hasOwn(TASKS, name)) throw new Error(`Unknown task "${name}". Known: ${Object.keys(TASKS).join(', ')}`)
TASKS[name](...args)
