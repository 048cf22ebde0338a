import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: { include: ['{app,workers,plugin-host}/**/*.test.ts'], testTimeout: 60_000 },
})
