// How many lines of ordinary source masking touches. FORGE_SOURCES names further folders, parted as in PATH.
import { globSync, readFileSync, statSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { Detector } from '../../workers/engine/share/secrets/detector.ts'
import { Finder } from '../../workers/engine/share/secrets/finder.ts'
import { Masker } from '../../workers/engine/share/secrets/masker.ts'
import { printTable } from './measure.ts'

const MAX_BYTES = 200_000
/** They hold keys and test vectors, which are rightly masked. */
const IS_TEST = /[/_.](?:tests?|testdata|spec|fixtures)[/_.]/

function touchedLines(text: string) {
  const detector = new Detector()
  detector.scan(text)
  const masked = new Masker(new Finder(detector.finish()), { terms: [], unmasked: [] }).mask(text)
  return masked.match(/^.*\[masked-/gm)?.length ?? 0
}

/** Every file counts: a few tables hold most of the hits, so a sample's share swings widely. */
function countsIn(folder: string) {
  return globSync('**/*.{js,mjs,ts,py,go,h,java}', { cwd: folder }).flatMap((name) => {
    const path = join(folder, name)
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats?.isFile() || stats.size >= MAX_BYTES) return []
    const text = readFileSync(path, 'utf8')
    return { isTest: IS_TEST.test(`/${name}`), lines: text.split('\n').length, touched: touchedLines(text) }
  })
}

function rowOf(name: string, files: ReturnType<typeof countsIn>, target?: { under: number }) {
  const lines = files.reduce((sum, file) => sum + file.lines, 0)
  const touched = files.reduce((sum, file) => sum + file.touched, 0)
  return { name: `${name}, ${lines} lines`, ours: [(100 * touched) / lines], unit: '%', target }
}

const folders = [
  join(import.meta.dirname, '../../node_modules'),
  ...(process.env.FORGE_SOURCES?.split(delimiter) ?? []),
]
printTable(
  'Lines that masking touches',
  folders.flatMap((folder) => {
    const files = countsIn(folder)
    const sources = files.filter(({ isTest }) => !isTest)
    return [rowOf(folder, sources, { under: 0.1 }), rowOf('With its tests', files)]
  }),
)
