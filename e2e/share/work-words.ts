// Writes work-words.json: the words that many packages use, in their code or their documents.
// Give it folders of packages, such as node_modules, Python's library and Go's source.
import { globSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const LEAST_PACKAGES = 10
const FILES_OF_PACKAGE = 60
const MAX_BYTES = 150_000
const PACKAGE = /^(?:@[^/]+\/)?[^/]+/
const PIECE = /[A-Z]?[a-z]{2,}|[A-Z]{3,}(?![a-z])/g
/** Hashes and Base64 would spell short words by chance. */
const ENCODED = /\b(?:[\da-f]{7,}\b|[\w+/]{40,})/gi
/** Tests are full of sample passwords. */
const IS_TEST = /(?:^|[/_.])(?:tests?|testdata|spec|fixtures)[/_.]/
/** Examples, credits and lists of colours use these, and people choose them as passwords. */
const CHOSEN = new Set(
  `aaaa abcde abcdef acorn adam alex andrew apple april banana bear berlin berry black blue boston brian bronze
  bullet cherry chocolate cloud coffee computer dagger daniel dave david daylight diamond dollar dragon eggs
  family february foobar forever freedom friday friend funny gold golden graham green happy hello hunter istanbul
  jack james january john june kevin larry legend life love luke magenta magic martin master matrix michael
  midnight mocha monday money monkey mouse nathan nature november orange paul perfect peter phantom pickle pink
  power purple rabbit rainbow raymond richard roman ruby safari shadow silver simon snake spring star steve sugar
  summer sunday super taiwan thomas water welcome white winter world yellow`.split(/\s+/),
)

/** Products, and words of web apps, that libraries seldom name. */
const KNOWN =
  `alpine amazon android apache azure cassandra checkbox dashboard debian django elastic elasticsearch flask frontend
  gitlab grafana influxdb jenkins jest kafka keycloak kubectl kubernetes laravel mariadb minio modal mongo mongodb navbar
  nextcloud nginx oracle postgresql prisma rabbitmq sqlite subagent tailwind toast ubuntu webhook wordpress xterm`.split(
    /\s+/,
  )

function wordsOf(paths: string[]) {
  const step = Math.ceil(paths.length / FILES_OF_PACKAGE)
  const sample = paths.filter(
    (path, at) => at % step === 0 && statSync(path).isFile() && statSync(path).size < MAX_BYTES,
  )
  return new Set(
    sample
      .flatMap((path) => readFileSync(path, 'utf8').replace(ENCODED, '').match(PIECE) ?? [])
      .map((word) => word.toLowerCase()),
  )
}

const counts = new Map(KNOWN.map((word) => [word, LEAST_PACKAGES]))
for (const folder of process.argv.slice(2)) {
  const paths = globSync('**/*.{md,rst,js,ts,py,go,h,rb,pm,pod}', { cwd: folder }).filter((path) => !IS_TEST.test(path))
  for (const own of Map.groupBy(paths.sort(), (path) => PACKAGE.exec(path)?.[0]).values())
    for (const word of wordsOf(own.map((path) => join(folder, path)))) counts.set(word, (counts.get(word) ?? 0) + 1)
}
const words = [...counts].flatMap(([word, count]) => (count >= LEAST_PACKAGES && !CHOSEN.has(word) ? word : []))
writeFileSync(
  join(import.meta.dirname, '../../workers/engine/share/secrets/work-words.json'),
  `${JSON.stringify(words.sort().join(' '))}\n`,
)
