// A share holds nothing that its review does not show.
import { expect, test } from 'vitest'
import { conversation } from '../../../e2e/app/conversation.ts'
import { text } from '../../../e2e/support/corpus/content.ts'
import { atVersion } from '../../../e2e/support/corpus/log.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { newV4Session } from '../../../e2e/support/corpus/v4-writer.ts'
import { newSession } from '../../../e2e/support/corpus/writer.ts'
import { defaultShareOptions } from '../api/share.ts'
import { blobOf, everythingIn, imported, judged, share, textOfLog, valueOf } from './share.fixture.ts'
import { openSharer } from './sharer.ts'

const MARK = /seen[a-z]+mark/g
const dataOf = (log, type: string) =>
  log.events.find((event) => event.type === type && event.data.message?.content.length !== 0)?.data ??
  log.events.find((event) => event.type === type).data
const rowsOf = async ({ file }) =>
  (await textOfLog(file))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
const simple = () =>
  atVersion(conversation('Simple', [['Go', { thinks: 'Hm', calls: [['ls', {}, 'a']] }, { says: 'Done' }]]), 4)

function addContext(log, source: object, said: string) {
  const prompt = log.events.find(({ type }) => type === 'user/message')
  const at = log.events.findLastIndex(({ type }) => type === 'step/end')
  const data = { id: `m${log.events.length}`, role: 'user', content: [text(said)], source }
  log.events.splice(at, 0, { ...prompt, data })
  log.events.forEach((event, seq) => (event.seq = seq))
}

/** Puts a mark of its own into every text that holds nothing together, and into a new field of every object. */
function markAll(value, next = { number: 0 }) {
  const mark = () => `seen${String(next.number++).replace(/\d/g, (digit) => 'aeioulnrst'[digit])}mark`
  for (const [key, member] of Object.entries(value)) {
    if (member && typeof member === 'object') markAll(member, next)
    else if (typeof member === 'string' && /^(text|title|description|label|summary|system|content)$/.test(key))
      value[key] += ` ${mark()}`
  }
  if (!Array.isArray(value) && !('step' in value)) value.extra = mark()
}

test.each([
  [
    'a session of DSH 0.2',
    () => ({
      ...newV4Session(makeRng('marks'))
        .turn({ calls: [2, 1] })
        .turn(),
      version: 4,
    }),
  ],
  [
    'sub-calls and a compaction',
    () =>
      atVersion(
        newSession(makeRng('marks'))
          .turn({ calls: [1], ptc: true })
          .turn()
          .compact()
          .turn(),
        4,
      ),
  ],
])('every text that the file holds of %s is in the preview', async (_, make) => {
  const log = structuredClone((({ header, events, version }) => ({ header, events, version }))(make()))
  const next = { number: 0 }
  for (const { data } of log.events) markAll(data, next)
  const sharer = valueOf(await openSharer({ main: { file: blobOf(log) } }))
  for (const format of ['html', 'zip']) {
    const options = { ...defaultShareOptions(), format }
    const held = new Set((await everythingIn(valueOf(await sharer.export(options)))).match(MARK))
    const { preview } = await sharer.review(options)
    expect(preview.pages).toBe(1)
    expect(held.size).toBeGreaterThan(10)
    expect([...held].filter((mark) => !preview.text.includes(mark))).toEqual([])
  }
})

test("the old file in a tool's metadata stays behind", async () => {
  const log = simple()
  dataOf(log, 'tool/result').meta = { diffs: [{ path: 'a.txt', oldText: 'The whole old file', newText: 'New' }] }
  expect(await everythingIn(await share(log))).not.toContain('old file')
})

test("the preview of a zip has its subagents and its text files, and a review does not read the log's file again", async () => {
  const main = simple()
  dataOf(main, 'user/message').content.push({
    type: 'file',
    attachment: { attachmentId: 'n', name: 'n.txt', bytes: 1 },
  })
  const child = conversation('Child', [['Study it', { says: 'Seen by the child' }]])
  const createdAt = main.events.at(-1).time
  Object.assign(child.header, { origin: 'subagent', parentSession: main.header.id, delegationDepth: 1, createdAt })
  const file = blobOf(main)
  const findAttachment = () => new Blob(['A note with DB_PASSWORD=hunter22'])
  const sharer = valueOf(await openSharer({ main: { file }, subagents: [{ file: blobOf(child) }], findAttachment }))
  for (const method of ['slice', 'stream', 'arrayBuffer', 'bytes']) file[method] = () => expect.unreachable()
  const { preview } = await sharer.review({ ...defaultShareOptions(), format: 'zip' })
  expect(preview.text).toMatch(/A note with DB_PASSWORD=<mark>\[masked-password-1\][^]*Subagent 1[^]*Seen by the child/)
})

test.each([
  [
    '[the docs](https://a.test/b "Hint")',
    '<a href="https://a.test/b" rel="noreferrer nofollow">the docs</a> <span class="target">(https://a.test/b Hint)</span>',
  ],
  ['[a.ts](src/a.ts)', 'a.ts <span class="target">(src/a.ts)</span>'],
  ['[run](javascript:alert(1))', '[run](javascript:alert(1))'],
  ['```sh aside\nls\n```', 'sh aside'],
  ['| a |\n| - |\n| b | aside |', 'aside'],
])('a reply with %j reads well and hides nothing', async (says, html) => {
  expect(await (await share(conversation('Prose', [['Go', { says }]]))).file.text()).toContain(html)
})

test("without the system prompt and tool output, no other session's text, time zone or home of DSH's is left", async () => {
  const log = simple()
  addContext(log, { kind: 'session-reference', form: 'recall' }, 'What the other session said')
  addContext(log, { kind: 'time-context' }, 'Time sampled in Asia/Shanghai')
  dataOf(log, 'user/message').source.clientTimeZone = 'Asia/Shanghai'
  dataOf(log, 'user/message').content[0].text = 'Read /opt/agents/main/attachments/v1/files/ab/a.txt'
  expect(await everythingIn(await share(log))).toContain('What the other session said')
  expect(await everythingIn(await share(log, { systemPrompt: false, toolOutput: false }))).not.toMatch(
    /other session|Shanghai|opt\/agents/,
  )
})

test.each(['working-directory/change', 'workspace-root/change'])('the folder of a %s is masked', async (type) => {
  const log = simple()
  dataOf(log, 'user/message').content[0].text = 'Work in /srv/acme/tree/api, not in /home/user/shop/api'
  for (const cwd of ['/srv/acme/tree', '/home/user/shop/api'])
    log.events.push({ type, seq: log.events.length, time: 1, data: { cwd } })
  const all = await everythingIn(await share(log))
  expect(all).toContain('Work in [workspace-2]/api, not in [workspace]/api')
  expect(all).not.toMatch(/acme|\/change/)
})

test('a system prompt that is left out keeps no section that points past it', async () => {
  const log = simple()
  dataOf(log, 'system/message').message.source.sections = [{ name: 'a', state: 'active', order: 0, contentIndex: 0 }]
  const systemOf = async (options) =>
    dataOf({ events: await rowsOf(await share(log, options)) }, 'system/message').message
  expect((await systemOf({})).source.sections).toHaveLength(1)
  const { content, source } = await systemOf({ systemPrompt: false })
  expect({ content, source }).toEqual({ content: [], source: { kind: 'system-prompt' } })
})

test('without its reasoning, a reply with calls still has the block that a provider in thinking mode requires', async () => {
  const shared = await share(simple(), { reasoning: false })
  const { content } = dataOf({ events: await rowsOf(shared) }, 'assistant/message').message
  expect(content).toMatchObject([{ type: 'reasoning', text: '[The reasoning was left out.]' }, { type: 'tool-call' }])
  await judged(await imported(shared))
})

test('a share whose title went with its prompt is titled after the first one left', async () => {
  const log = atVersion(
    conversation('Old title', [
      ['First', { says: 'Yes' }],
      ['Use DB_PASSWORD=root', { says: 'Yes' }],
    ]),
    4,
  )
  const shared = await share(log, { leftOutTurns: [1] })
  const titles = (await rowsOf(shared)).filter(({ type }) => type === 'session/title')
  expect(titles.map(({ data }) => data.title)).toEqual(['Use DB_PASSWORD=[masked-password-1]'])
  await judged(await imported(shared))
})
