// A large log takes other routes: its rules run on the second core, and beyond 64M characters its draft waits in the store.
import { MessageChannel } from 'node:worker_threads'
import { expect, onTestFinished, test } from 'vitest'
import { conversation } from '../../../e2e/app/conversation.ts'
import { secretForms } from '../../../e2e/share/secret-forms.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { defaultShareOptions } from '../api/share.ts'
import { IN_MEMORY, useStore } from '../container/store.ts'
import { serveSecondCore, useSecondCore } from '../pass/second-core.ts'
import { Detector } from './secrets/detector.ts'
import { blobOf, valueOf } from './share.fixture.ts'
import { openSharer } from './sharer.ts'

const MARKDOWN = { ...defaultShareOptions(), format: 'md' }
const logOf = (outputs: string[]) =>
  blobOf(
    conversation(
      'Large',
      outputs.map((output) => ['Look', { calls: [['bash', { command: 'ls' }, output]] }, { says: 'Seen' }]),
    ),
  )

test('what waits in the store is masked and shared like the rest', { timeout: 120_000 }, async () => {
  const stored: string[] = []
  onTestFinished(() => useStore(IN_MEMORY))
  useStore({
    ...IN_MEMORY,
    keep: (part) => (stored.push(Buffer.from(part).toString()), IN_MEMORY.keep(part)),
  })
  const filler = `${'Lo, '.repeat(256)}\n`.repeat(1024)
  const outputs = Array.from({ length: 66 }, (_, at) => `${filler}Part ${at + 1} has Tr0ub4dor/3+x`)
  const file = logOf([...outputs, `DB_PASSWORD=Tr0ub4dor/3+x\n${filler}`])
  const sharer = valueOf(await openSharer({ main: { file } }))
  expect(stored.at(-2)).toContain('Part 66 has Tr0ub4dor')

  useStore(IN_MEMORY)
  const text = await valueOf(await sharer.export({ ...MARKDOWN, leftOutTurns: [65] })).file.text()
  const parts = outputs.map((_, at) => `Part ${at + 1} has [masked-password-1]`)
  expect(text.match(/Part \d+ has .*/g)).toEqual(parts.toSpliced(64, 1))
  expect(text.includes('Tr0ub4dor')).toBe(false)
})

test('two cores find and mask the same as one', { timeout: 60_000 }, async () => {
  const picture = `data:image/png;base64,${makeRng('picture').bytes(2_200_000).toString('base64')}`
  const forms = secretForms(3).map(({ text }) => text)
  const file = logOf([...forms.slice(0, 40), picture, ...forms.slice(40), 'POSTGRES_PASSWORD=postgres'])
  async function shared() {
    const { hits, file: page } = valueOf(await valueOf(await openSharer({ main: { file } })).export(MARKDOWN))
    return { hits, text: (await page.text()).replace(picture, '') }
  }
  const alone = await shared()
  expect(alone.hits.length).toBeGreaterThan(forms.length)

  const { port1, port2 } = new MessageChannel()
  onTestFinished(() => port1.close())
  let detectors = 0
  serveSecondCore(Promise.resolve(), port2, async () => (detectors++, new Detector()))
  useSecondCore(() => port1)
  expect(await shared()).toEqual(alone)
  expect(detectors).toBe(1)
})
