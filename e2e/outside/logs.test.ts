// DSH's own test logs and logs that it really wrote, in every format version.
import { globSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { beforeAll, expect, onTestFinished, test } from 'vitest'
import { indexLog, LogView, repairLog, startEngine, useEventTypes } from '../../workers/engine/index.ts'
import { fileName } from '../support/corpus/storage.ts'
import { current } from '../support/judge/dsh-packages.ts'
import { faultsOf, judgeBytes, readEvents } from '../support/judge/judge.ts'

const shared = process.env.FORGE_SHARED
const { hydrate } = await import(pathToFileURL(join(shared, 'public-logs/hydrate.mjs')).href)
const FINDINGS = {
  'bad-assistant-replace.jsonl.zstd': ['assistant-replacement'],
  'bad-unknown-event.jsonl.zstd': ['unknown-event'],
  // DSH's test lists its tools by name alone, and DSH's store refuses that.
  'dynamic-tool-updates.v4.jsonl': ['wrong-references'],
  'error-finish.jsonl': ['account-refused'],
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

const NEWER_LOGS = ['root-change', 'action-card', 'team-mode', 'parentless-fork', 'system-sections']

test.for(NEWER_LOGS)('%s, of a DSH after 0.2.1, is healthy, and a repair keeps every event', async (name) => {
  const bytes = readFileSync(join(shared, `failing/logs/${name}-v4.jsonl`))
  const repair = async () => (await repairLog(new Blob([bytes]), { keepId: true })).value.file.bytes()
  expect((await indexLog(new Blob([bytes]))).value.summary.findings).toEqual([])
  expect(readEvents(await repair()).events).toEqual(readEvents(bytes, false).events)

  // Inside 0.2.1, the repair is one that this DSH loads.
  useEventTypes({ formatVersion: 4, types: [...current('dsh-session').KNOWN_SESSION_EVENT_TYPES] })
  onTestFinished(() => useEventTypes(null))
  expect(faultsOf(await judgeBytes(await repair(), fileName(4)))).toEqual([])
})
