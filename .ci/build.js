// Builds every target, or only the named ones: node .ci/build.js [app] [cli] ...
import { fileURLToPath } from 'node:url'
import { build } from 'vite'

const TARGETS = {
  app: 'app',
  cli: 'workers/cli',
  host: 'plugin-host',
  client: 'app/dsh-client',
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TARGETS)
for (const name of names) {
  if (!(name in TARGETS)) throw new Error(`Unknown target "${name}". Known: ${Object.keys(TARGETS).join(', ')}`)
  const configFile = fileURLToPath(new URL(`../${TARGETS[name]}/vite.config.ts`, import.meta.url))
  await build({ configFile, logLevel: 'warn' })
  console.log(`built ${name}`)
}
