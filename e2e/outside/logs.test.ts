// DSH's own test logs and logs that it really wrote, in every format version.
import { globSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { beforeAll, expect, test } from 'vitest'
import { indexLog, LogView, repairLog, startEngine } from '../../workers/engine/index.ts'
import { fileName } from '../corpus/storage.ts'
import { faultsOf, judgeBytes, readEvents } from '../judge/judge.ts'

const shared = process.env.FORGE_SHARED
const { hydrate } = await import(pathToFileURL(join(shared, 'public-logs/hydrate.mjs')).href)
const FINDINGS = {
  'bad-assistant-replace.jsonl.zstd': ['assistant-replacement'],
  'bad-unknown-event.jsonl.zstd': ['unknown-event'],
  'killed-mid-tool.jsonl.zstd': ['open-turn'],
  'subagent-fork-child.jsonl': ['descriptor'],
  'web-steering.jsonl': ['before-first-step'],
}
const paths = globSync(['public-logs/v*/*.jsonl', 'recorded-logs/*.zstd'], { cwd: shared })

beforeAll(() => startEngine())

test('the logs are there', () => expect(paths.length).toBeGreaterThanOrEqual(40))

test.for(paths)('%s', async (path) => {
  const stored = readFileSync(join(shared, path))
  const compressed = path.endsWith('.zstd')
  const bytes = compressed ? stored : Buffer.from(hydrate(stored.toString()))
  const file = new Blob([bytes])
  const { value: index } = await indexLog(file)
  const expected = FINDINGS[basename(path)] ?? []
  expect(index.summary.findings.map(({ code }) => code)).toEqual(expected)
  const view = new LogView(file, index)
  for (const card of await view.query({ view: 'log' })) expect((await view.body(card)).raw).toContain('"type"')

  const { value: repaired } = await repairLog(file, { keepId: true })
  const output = Buffer.from(await repaired.file.arrayBuffer())
  const verdict = await judgeBytes(output, repaired.path[2], { texts: true })
  expect(faultsOf(verdict)).toEqual([])
  if (expected.length) return

  expect(readEvents(output)).toEqual(readEvents(bytes, compressed))
  const { context } = await judgeBytes(bytes, fileName(repaired.header.version, compressed ? '.zstd' : ''), {
    texts: true,
  })
  const shown = view.cards(await view.query({ view: 'context' }))
  const countOf = (role) => context.filter((message) => message.role === role).length
  expect(shown.filter(({ kind }) => kind === 'tool')).toHaveLength(countOf('tool'))
  expect(shown.filter(({ kind }) => kind === 'user')).toHaveLength(
    context.filter(({ source }) => source === 'user').length,
  )
})
