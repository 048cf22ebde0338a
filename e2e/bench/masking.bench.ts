// How many lines of ordinary source masking touches. FORGE_SOURCES names further folders, parted as in PATH.
import { globSync, readFileSync, statSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { Detector } from '../../workers/engine/share/secrets/detector.ts'
import { Finder } from '../../workers/engine/share/secrets/finder.ts'
import { Masker } from '../../workers/engine/share/secrets/masker.ts'
import { makeRng } from '../support/corpus/random.ts'
import { printTable, SEED } from './measure.ts'

const FILES = 1000
const MAX_BYTES = 200_000
/** They hold keys and test vectors, which are rightly masked. */
const IS_TEST = /[/_.](?:tests?|testdata|spec|fixtures)[/_.]/

function touchedLines(text: string) {
  const detector = new Detector()
  detector.scan(text)
  const masked = new Masker(new Finder(detector.finish()), { terms: [], unmasked: [] }).mask(text)
  return masked.match(/^.*\[masked-/gm)?.length ?? 0
}

function rowOf(name: string, paths: string[], target?: { under: number }) {
  const rng = makeRng(`masking/${SEED}`)
  const sample = Array.from({ length: FILES }, () => rng.pick(paths))
  const texts = sample
    .filter((path) => statSync(path).isFile() && statSync(path).size < MAX_BYTES)
    .map((path) => readFileSync(path, 'utf8'))
  const lines = texts.reduce((sum, text) => sum + text.split('\n').length, 0)
  const touched = texts.reduce((sum, text) => sum + touchedLines(text), 0)
  return { name: `${name}, ${lines} lines`, ours: [(100 * touched) / lines], unit: '%', target }
}

const folders = [
  join(import.meta.dirname, '../../node_modules'),
  ...(process.env.FORGE_SOURCES?.split(delimiter) ?? []),
]
printTable(
  `Lines that masking touches, seed ${SEED}`,
  folders.flatMap((folder) => {
    const paths = globSync('**/*.{js,mjs,ts,py,go,h,java}', { cwd: folder }).map((path) => join(folder, path))
    const sources = paths.filter((path) => !IS_TEST.test(path.slice(folder.length)))
    return [rowOf(folder, sources, { under: 0.1 }), rowOf('With its tests', paths)]
  }),
)
