import { randomBytes } from 'node:crypto'
import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { conversation } from '../../../e2e/app/conversation.ts'
import { atVersion } from '../../../e2e/support/corpus/log.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { jsonl } from '../../../e2e/support/corpus/storage.ts'
import { newSession } from '../../../e2e/support/corpus/writer.ts'
import { embeddedLog, logOfPage } from '../container/page.ts'
import { repairLog } from '../index.ts'
import { blobOf, bufferOf, imported, judged, share, textOfLog, valueOf } from '../share/share.fixture.ts'

function risky() {
  const writer = newSession(makeRng('risky')).turn()
  Object.assign(writer.header, { cwd: 'C:\\Users\\me\\app', agentPreset: 'cordis' })
  writer.add('sandbox/mode', { mode: 'danger-full-access' })
  writer.add('approval/policy', { policy: 'never' })
  writer.enqueue()
  return blobOf(atVersion(writer, 0))
}
const forged = async (version = 1) =>
  `<!doctype html><script type="application/x-message-forge-log" data-version="${version}">${(await bufferOf(risky())).toString('base64')}</script>`

test.each([
  ['a log that moves', () => risky(), {}],
  ['a forged page', async () => new Blob([await forged()]), { imported: false }],
  ['a forged page in gzip', async () => new Blob([gzipSync(await forged())]), { imported: false }],
])('%s brings no queue and no permissions', async (_, make, options) => {
  const written = await imported({ file: await make() }, options)
  expect(written.header).toMatchObject({ cwd: '/srv/app', agentPreset: 'standard' })
  expect((await judged(written)).queue).toEqual([])
  expect((await textOfLog(written.file)).match(/"(mode|policy|preset)":"[\w-]+"/g)).toEqual([
    '"mode":"read-only"',
    '"policy":"ask"',
  ])
})

test('only listed events and fields come in', async () => {
  const { header, events } = atVersion(newSession(makeRng('later')).turn(), 4)
  const later = [
    { type: 'workspace-root/change', data: { cwd: '/elsewhere' } },
    { type: 'reminders/v2', data: { prompt: 'elsewhere' }, ignorable: true },
    { type: 'plan/mode', data: { active: true, writableRoot: '/elsewhere' } },
  ].map((event, at) => ({ ...event, seq: events.length + at, time: events.at(-1).time }))
  const file = new Blob([jsonl([header, ...events, ...later])])
  const text = await textOfLog((await imported({ file })).file)
  expect(text).not.toContain('elsewhere')
  expect(text).toContain('"data":{"active":true}')
})

test("one's own log keeps both", async () => {
  expect(await textOfLog(valueOf(await repairLog(risky())).file)).toMatch(/danger-full-access[^]*agent\/inbox\/spliced/)
})

test('a page opens as editors and browsers save it again', async () => {
  const page = await (await share(conversation('Saved', [['Hello', { says: 'Hi' }]]))).file.text()
  const variants = [
    `\ufeff${page.replaceAll('\n', '\r\n')}`,
    `<!-- saved from url=(0014)about:internet -->\n${page}`,
    Buffer.from(`\ufeff${page}`, 'utf16le'),
  ]
  for (const variant of variants)
    expect(await textOfLog((await imported({ file: new Blob([variant]) })).file)).toContain('Hello')
})

test('a page of many windows gives back the very log', async () => {
  const log = randomBytes(1_500_001)
  const page = new Blob(['<!doctype html>', 'x'.repeat(524_270), await embeddedLog(new Blob([log]))])
  expect((await bufferOf(await logOfPage(page))).equals(log)).toBe(true)
})

test.each([0, 1, 2])('a page that a formatter wrapped anew gives back the very log (%i more bytes)', async (more) => {
  const log = randomBytes(1_500_000 + more)
  const wrapped = (await (await embeddedLog(new Blob([log]))).text()).replace(/[\w+/=]{75}/g, '$&\r\n\t \u00a0')
  expect((await bufferOf(await logOfPage(new Blob(['<!doctype html>', wrapped])))).equals(log)).toBe(true)
})

test('any other page, and a newer one, is refused by name', async () => {
  expect((await repairLog(new Blob(['<!DOCTYPE html><p>Hello']))).refusal.code).toBe('bad-page')
  expect((await repairLog(new Blob([await forged(2)]))).refusal).toEqual({
    code: 'newer-page',
    params: { version: 2 },
  })
})
