import { configDefaults, defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['{app,workers,plugin-host,e2e}/**/*.test.ts'],
    // Tests that read outside data run only when FORGE_SHARED names its folder.
    exclude: [...configDefaults.exclude, ...(process.env.FORGE_SHARED ? [] : ['e2e/outside/**'])],
    // DSH starts a worker for each log that it upgrades, and the property tests give it hundreds.
    testTimeout: 300_000,
  },
})
