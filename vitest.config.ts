import { configDefaults, defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['{app,workers,plugin-host,e2e}/**/*.test.ts'],
    // Tests that read outside data run only when FORGE_SHARED names its folder.
    exclude: [...configDefaults.exclude, ...(process.env.FORGE_SHARED ? [] : ['e2e/outside/**'])],
    // Node itself must load DSH's packages, because the judge hooks their imports.
    server: { deps: { external: [/e2e\/judge\//] } },
    testTimeout: 60_000,
  },
})
