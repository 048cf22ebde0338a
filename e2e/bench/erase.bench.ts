// How long the search for a secret takes on a log, beside merely decompressing it and looking for the plain value.
import { readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { startEngine } from '../../workers/engine/container/zstd.ts'
import { Eraser } from '../../workers/engine/erase/eraser.ts'
import { eraseInFile } from '../../workers/engine/erase/file.ts'
import { makeRng } from '../support/corpus/random.ts'
import { unframe } from '../support/judge/container.ts'
import { largeLog } from './large-logs.ts'
import { interleave, printTable, SEED, time } from './measure.ts'

const value = `sk-${makeRng(`erase/${SEED}`).hex(32)}`
const rows = []
await startEngine()
for (const profile of ['tools', 'streaming'] as const) {
  const { path, label } = largeLog({ mb: Number(process.env.FORGE_MB ?? 10), profile, shape: 'v4' })
  const bytes = readFileSync(path)
  const contenders = {
    ours: () => time(() => eraseInFile(new Blob([bytes]), new Eraser(value), { name: basename(path) })),
    peer: () => time(() => Buffer.concat(unframe(bytes).frames).includes(value)),
  }
  rows.push({ name: label, ...(await interleave(contenders, 3)) })
}
printTable(`Searching a log for every spelling of a secret, seed ${SEED}`, rows, 'Plain value only')
