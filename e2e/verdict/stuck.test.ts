// Sessions that load and then fail on every turn. stuck.spec.ts continues them in a running DSH.
import { beforeAll, describe, expect, test } from 'vitest'
import { editLog } from '../../workers/engine/edits/apply.ts'
import { indexLog, LogView, repairLog, startEngine } from '../../workers/engine/index.ts'
import { allOf } from '../support/corpus/edits.ts'
import { bytesOf } from '../support/corpus/storage.ts'
import { faultsOf, judgeBytes } from '../support/judge/judge.ts'
import { failing, ODD_CONTENT, sessionWith, WORDS } from './stuck-logs.ts'

beforeAll(() => startEngine())

const refused = (message: string, code = 'INVALID_REQUEST', status = 400) => ({ message, code, status })
const REFUSED = refused('Invalid message')
const OVERFLOW = (asked: number) =>
  refused(`Maximum context length is 9 tokens, not ${asked}`, 'CONTEXT_WINDOW_EXCEEDED')
const BUSY = refused('overloaded', 'SERVER', 503)

const blobOf = (log) => new Blob([bytesOf(log)])
const summaryOf = async (file: Blob) => (await indexLog(file)).value.summary
const codesOf = async (log) => Object.keys((await summaryOf(blobOf(log))).findingCounts)

describe.each([0, 4])('v%i', (version) => {
  test.each(Object.keys(ODD_CONTENT).filter((kind) => !/early form/.test(kind)))(
    '%s is found and mended, and no word is dropped',
    async (kind) => {
      const log = failing(sessionWith(kind, version), REFUSED, REFUSED)
      const { health, findings } = await summaryOf(blobOf(log))
      expect(health).toBe('damaged')
      expect(findings).toContainEqual(expect.objectContaining({ code: 'stuck', dshError: REFUSED.message }))

      const { value: written } = await repairLog(blobOf(log))
      expect(await summaryOf(written.file)).toMatchObject({ health: 'healthy', findings: [] })
      const verdict = await judgeBytes(await written.file.bytes(), written.path[2], { texts: true })
      expect(faultsOf(verdict)).toEqual([])
      const said = verdict.context.map(({ text }) => text).join()
      expect(said.includes(WORDS)).toBe(JSON.stringify(log.events).includes(WORDS))
    },
  )

  test('an error that no rule knows is quoted at the card where it began, and no repair hides it', async () => {
    const file = blobOf(failing(sessionWith(undefined, version), REFUSED, BUSY, REFUSED))
    const { value: index } = await indexLog(file)
    const [finding] = index.summary.findings
    expect(index.summary.findings).toMatchObject([
      { code: 'keeps-failing', dshError: REFUSED.message, params: { turn: 3 } },
    ])
    expect(new LogView(file, index).cards([finding.card])).toMatchObject([{ preview: 'Go on (3)' }])
    expect((await summaryOf((await repairLog(file)).value.file)).findingCounts).toEqual({ 'keeps-failing': 1 })
  })
})

test.each([
  ['an overflow', [OVERFLOW(10), OVERFLOW(11)], ['overflow']],
  ['an overflow that DSH did not recognise', [refused('prompt is too long: 10 tokens > 9 maximum')], ['overflow']],
  ['errors that differ in a request id', [refused('Bad (req_1a)'), refused('Bad (req_2b)')], ['keeps-failing']],
  ['one refusal', [REFUSED], []],
  ['two different refusals', [REFUSED, refused('Something else')], []],
  ['a busy provider', [BUSY, BUSY, BUSY], []],
  ['a rate limit', [refused('slow down', 'RATE_LIMIT', 429), refused('slow down', 'HTTP_429', 429)], []],
])('the last turns end in %s', async (_, errors, codes) => {
  expect(await codesOf(failing(sessionWith(undefined, 4), ...errors))).toEqual(codes)
})

test('an empty balance is quoted, and is no damage', async () => {
  const error = refused('Insufficient Balance', 'QUOTA', 402)
  expect(await summaryOf(blobOf(failing(sessionWith(undefined, 4), error, error)))).toMatchObject({
    health: 'healthy',
    findings: [{ code: 'account-refused', dshError: error.message }],
  })
})

test('an overflow is history once a card is taken out', async () => {
  const file = blobOf(failing(sessionWith(undefined, 4), OVERFLOW(10), OVERFLOW(11)))
  const edits = [{ kind: 'user', messageId: 'prompt-3', excluded: true }]
  const { value } = await editLog(file, { edits, scrubs: [], drafts: [] })
  expect(await summaryOf(value.file)).toMatchObject({ health: 'healthy', findings: [] })
})

test('failures that a later reply overcame are history', async () => {
  const log = sessionWith(undefined, 4)
  allOf(log, 'turn/end')[0].data.reason = { kind: 'error', error: OVERFLOW(10) }
  expect(await codesOf(log)).toEqual([])
})

test('a reply that was stopped while it reasoned is left alone until a provider refuses it', async () => {
  expect(await codesOf(sessionWith('a reply that was stopped while it reasoned', 4))).toEqual([])
})

test('a block that a provider has answered does not make the session stuck', async () => {
  expect(await summaryOf(blobOf(sessionWith('a call in a prompt', 0)))).toMatchObject({
    impact: 'risk',
    findings: [{ code: 'misplaced-block', dshError: undefined }],
  })
})

test.each([
  ['a text under another key', 'assistant/message', { type: 'text', content: WORDS }, WORDS],
  ['a text that is an object', 'tool/result', { type: 'text', text: { count: WORDS } }, WORDS],
  ['a bare string', 'user/message', WORDS, WORDS],
  ['an image without an attachment', 'tool/result', { type: 'image', data: 'AAAA' }, 'image could not be read'],
  ["a plugin's block in the system prompt", 'system/message', { type: 'chart', caption: WORDS }, WORDS],
  ['a null', 'user/message', null, 'Counted.'],
])('%s is said to stop the session, and keeps its words', async (_, type, block, words) => {
  const log = sessionWith(undefined, 4)
  const { data } = allOf(log, type).at(-1)
  ;(data.message ?? data).content.push(block)
  if (data.stream) data.stream = []
  expect(await summaryOf(blobOf(log))).toMatchObject({ impact: 'continue' })

  const { value: written } = await repairLog(blobOf(log))
  const verdict = await judgeBytes(await written.file.bytes(), written.path[2], { texts: true })
  expect(faultsOf(verdict)).toEqual([])
  expect(verdict.context.map(({ text }) => text).join()).toContain(words)
})
