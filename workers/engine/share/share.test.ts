import { createHash } from 'node:crypto'
import { unzipSync } from 'fflate'
import MarkdownIt from 'markdown-it'
import { describe, expect, test } from 'vitest'
import { conversation } from '../../../e2e/app/conversation.ts'
import { markersIn, text } from '../../../e2e/support/corpus/content.ts'
import { atVersion } from '../../../e2e/support/corpus/log.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { newSession } from '../../../e2e/support/corpus/writer.ts'
import { defaultShareOptions } from '../api/share.ts'
import { repairLog, unpack } from '../index.ts'
import { blobOf, bufferOf, everythingIn, imported, judged, share, textOfLog, valueOf } from './share.fixture.ts'
import { openSharer } from './sharer.ts'

const KEY = `sk-${'3f9a1c7e5b2d4086'}a1b2c3d4e5f60718`
const FORMATS = ['html', 'md', 'zip']
const markersOf = (value) => new Set(markersIn([typeof value === 'string' ? value : JSON.stringify(value)]))
const messagesOf = (writer, turn: number) => {
  const start = writer.events.findIndex(({ type, data }) => type === 'turn/start' && data.turn === turn)
  const end = writer.events.findIndex(({ type, data }) => type === 'turn/end' && data.turn === turn)
  return writer.events.slice(start, end).filter(({ surfaceOp }) => surfaceOp)
}
function replace(writer, hidden, content: string, source = { kind: 'user' }) {
  const seqs = hidden.map(({ seq }) => seq)
  const surfaceOp = { op: 'replace', start: seqs[0], end: seqs.at(-1) }
  writer.add('user/message', writer.message([text(content)], source), { surfaceOp, sourceEventSeqs: seqs })
}

describe.each([0, 1, 2, 3, 4])('format v%i', (version) => {
  test.each(FORMATS)('no copy of a secret or a path is in the %s', async (format) => {
    const log = conversation(`Deploy with ${KEY.slice(0, 10)}`, [
      [
        `Deploy with ${KEY}, and swordfish77 if asked`,
        {
          thinks: `The key is ${KEY}`,
          calls: [
            [
              'login',
              { user: 'me', password: 'swordfish77', pin_password: 918273645, at: '/home/user/shop/a' },
              `${encodeURIComponent('/home/user/b')} 918273645`,
            ],
          ],
        },
        { says: `Used ${KEY}.` },
      ],
    ])
    log.events.find(({ type }) => type === 'tool/result').data.meta = {
      [KEY]: { id: KEY, lines: [{ text: 'swordfish77' }] },
    }
    const shared = await share(atVersion(log, version), { format })
    const all = await everythingIn(shared)
    for (const secret of [KEY.slice(3, 10), KEY.slice(-8), 'swordfish77', '918273645', '/home/user', '%2Fuser'])
      expect(all).not.toContain(secret)
    expect(all).toContain('Used [masked-key-1].')
    expect(all).toContain('[workspace]/a')
    if (format !== 'md') await judged(await imported(shared))
  })

  test('a whole session comes back with the context that it had, compaction included', async () => {
    const log = atVersion(
      newSession(makeRng('whole'))
        .turn({ calls: [2], retries: 1 })
        .turn({ calls: [1], ptc: true })
        .compact()
        .turn(),
      version,
    )
    const before = await judged(valueOf(await repairLog(blobOf(log))))
    expect((await judged(await imported(await share(log)))).context).toEqual(before.context)
  })

  test('what was edited, undone, withdrawn or queued stays behind', async () => {
    const writer = newSession(makeRng('undone'))
      .turn()
      .turn({ calls: [1], ptc: true })
      .turn({ calls: [1] })
    const [[edited], undone] = [messagesOf(writer, 1), messagesOf(writer, 2)]
    replace(writer, [edited], 'A better prompt')
    replace(writer, undone, 'Undone.', { kind: 'plugin', plugin: 'undo' })
    const withdrawn = writer.enqueue()
    writer.add('agent/inbox/spliced', {
      target: 'next-turn',
      start: 0,
      removedCount: 1,
      inserted: [],
      outcome: 'canceled',
    })
    const queued = writer.enqueue()
    const log = atVersion(writer, version)
    const shared = await share(log)
    const all = await everythingIn(shared)
    const { arguments: args } = writer.events.find(({ type }) => type === 'tool/call').data
    const { title } = writer.events.find(({ type }) => type === 'session/title').data
    for (const gone of [
      ...markersOf([edited, undone, withdrawn, queued]),
      JSON.parse(args).target,
      'a.txt',
      `>${title}<`,
    ])
      expect(all).not.toContain(gone)
    const before = await judged(valueOf(await repairLog(blobOf(log))))
    expect(await judged(await imported(shared))).toMatchObject({ context: before.context, queue: [] })
  })

  test.each([[[1]], [[2]], [[1, 2]], [[4]]])(
    'turns %j are left out, with any summary of them',
    async (leftOutTurns) => {
      const writer = newSession(makeRng('turns'))
        .turn({ calls: [1] })
        .turn()
        .turn({ calls: [1] })
        .compact()
        .turn()
      const shared = await share(atVersion(writer, version), { leftOutTurns })
      const all = await everythingIn(shared)
      const kept = [1, 2, 3, 4].filter((turn) => !leftOutTurns.includes(turn))
      expect(markersOf(all)).toEqual(markersOf(kept.map((turn) => messagesOf(writer, turn))))
      expect(all.includes('Summary: ')).toBe(leftOutTurns[0] === 4)
      expect(all).toContain('You are a coding agent.')
      await judged(await imported(shared))
    },
  )

  test.each([
    ['reasoning', 'private thought'],
    ['toolOutput', 'long listing'],
    ['systemPrompt', 'You are a coding agent'],
  ])('%s can be left out', async (option, sign) => {
    const log = atVersion(
      conversation('Options', [
        ['Go', { thinks: 'private thought', calls: [['ls', {}, 'long listing']] }, { says: 'Done' }],
      ]),
      version,
    )
    expect(await everythingIn(await share(log))).toContain(sign)
    const shared = await share(log, { [option]: false })
    expect(await everythingIn(shared)).not.toContain(sign)
    await judged(await imported(shared))
  })
})

test("a secret that only a plugin's event or a failed attempt names is masked where it stands bare", async () => {
  const log = atVersion(conversation('Bare', [['Try swordfish', { says: 'No' }]]), 4)
  log.events.push({
    type: 'plugin/note',
    seq: log.events.length,
    time: 1,
    ignorable: true,
    data: { password: 'swordfish' },
  })
  expect(await everythingIn(await share(log))).not.toMatch(/swordfish|plugin\/note/)
})

test.each([
  ['echo $DB_PASSWORD', 'swordfish\n', true],
  ['cat ~/.config/deploy-token', 'q8Zr20kkAb71', true],
  ['echo $HOME', '/srv/people/alice', true],
  ['grep -rl token src', 'src/auth2.ts', false],
  ['git rev-parse HEAD', '3f9a1c7e5b2d4086', false],
])('what `%s` prints is judged by what it asks for', async (command, output, isSecret) => {
  const log = conversation('Asked', [['Go', { calls: [['bash', { command }, output]] }, { says: `It is ${output}` }]])
  expect((await everythingIn(await share(log))).includes(output.trim())).toBe(!isSecret)
})

test.each([0, 4])('in v%i a PIN goes where it stands as one, in every copy, and nowhere else', async (version) => {
  const calls = [
    ['unlock', { pin: 4829, password: 'ab', offset: 4829 }, 'ab is a tool'],
    ['read', { file_path: 'users.csv' }, '1: name,pin\n2: bob,7351\n7351: end'],
    ['bash', { command: 'echo $SIM_PIN' }, '6604\n'],
  ]
  const log = conversation('Short', [['Go', { calls }, { says: 'The PIN 4829 worked on port 6604.' }]])
  log.events.findLast(({ type }) => type === 'tool/result').data.meta = { lines: [{ number: 7351, text: 'bob,7351' }] }
  const shared = await share(atVersion(log, version))
  const all = await textOfLog(shared.file)
  expect(new Set(all.replaceAll('\\', '').match(/(?:[a-z]+\W{1,2})?(?<!\w)(?:4829|7351|6604|ab)(?![\w-])/g))).toEqual(
    new Set(['offset":4829', 'ab', 'port 6604']),
  )
  expect(all).toContain('\\n7351: end')
  await judged(await imported(shared))
})

test('the zip has masked subagents and text files, and no file that could not be searched', async () => {
  const png = Buffer.concat([Buffer.from('\x89PNG\r\n', 'latin1'), Buffer.alloc(40)])
  const contents = {
    env: Buffer.from('DB_PASSWORD=swordfish\n'),
    pdf: Buffer.from([1, 0, 200]),
    png,
    tagged: Buffer.concat([png, Buffer.from(KEY)]),
  }
  const file = (id, name) => ({ type: 'file', attachment: { attachmentId: id, name, bytes: 1 } })
  const image = (id) => ({
    type: 'image',
    attachment: { attachmentId: id, mediaType: 'image/png', bytes: 1, width: 1, height: 1 },
  })
  const main = atVersion(
    conversation('Main', [
      ['Go', { says: 'Use swordfish' }],
      ['More', { says: 'Yes' }],
    ]),
    3,
  )
  main.events
    .find(({ type }) => type === 'user/message')
    .data.content.push(file('env', `../${KEY}.env`), file('pdf', 'a.pdf'), image('png'), image('tagged'), image('lost'))
  const child = conversation('Child', [[`Child has ${KEY}`, { says: 'swordfish' }]])
  const createdAt = main.events.findLast(({ type }) => type === 'assistant/message').time
  Object.assign(child.header, { origin: 'subagent', parentSession: main.header.id, delegationDepth: 1, createdAt })
  const source = {
    subagents: [{ file: blobOf(child) }],
    findAttachment: (id) => contents[id] && new Blob([contents[id]]),
  }

  const shared = await share(main, { format: 'zip' }, source)
  const entries = unzipSync(await bufferOf(shared.file))
  const digest = (content) => createHash('sha256').update(content).digest('hex')
  const env = digest('DB_PASSWORD=[masked-password-1]\n')
  expect(Object.keys(entries)).toEqual([
    'session.v3.jsonl',
    `subagents/${child.header.id}/session.jsonl`,
    `files/${env.slice(0, 2)}/${env}/_._[masked-key-1].env`,
    `media/sha256:${digest(png)}.png`,
  ])
  expect(await everythingIn(shared)).not.toMatch(/swordfish|3f9a1c7e/)
  expect(shared).toMatchObject({ subagents: 1, withheldAttachments: 3 })
  expect(await share(main, { format: 'zip', leftOutTurns: [2] }, source)).toMatchObject({ subagents: 0 })
  for (const stranger of [{ origin: undefined }, { parentSession: 'session-other' }]) {
    const subagents = [{ file: blobOf({ ...child, header: { ...child.header, ...stranger } }) }]
    expect(await share(main, { format: 'zip' }, { ...source, subagents })).toMatchObject({ subagents: 0 })
  }

  const page = await share(main, {}, source)
  const { media } = valueOf(await unpack(page))
  expect(await Promise.all(media.map(({ file }) => bufferOf(file).then(digest)))).toEqual([env, digest(png)])
  expect(await textOfLog((await imported(page)).file)).not.toContain('attachmentId')
  expect(await everythingIn(await share(main, { images: false }, source))).not.toContain(digest(png))
})

test('the review lists each hit in context, and previews the choices', async () => {
  const log = conversation('Review', [
    ['Hello', { says: 'Hi' }],
    [`Use ${KEY} now`, { says: 'Yes' }],
  ])
  const sharer = valueOf(await openSharer({ main: { file: blobOf(log) } }))
  const { hits, choices, preview } = await sharer.review({
    ...defaultShareOptions(),
    unmasked: [KEY],
    leftOutTurns: [1],
  })
  expect(hits).toMatchObject([
    { kind: 'key', value: KEY, contexts: [{ turn: 2, before: 'Use ', match: KEY, after: ' now' }] },
  ])
  expect(choices.map(({ preview }) => preview)).toEqual(['Hello', `Use ${KEY} now`])
  expect(preview.text).toContain(KEY)
  expect(preview.text).not.toContain('Hello')
  expect((await sharer.export({ ...defaultShareOptions(), leftOutTurns: [1, 2] })).refusal.code).toBe(
    'nothing-to-share',
  )
})

test('the review numbers turns as the chat does, without one that only carried an edit', async () => {
  const log = newSession(makeRng('carried')).turn()
  const turn = ++log.turnNumber
  log.add('turn/start', { turn })
  log.add('turn/end', { turn, reason: { kind: 'completed' } })
  log.turn()
  log.events.findLast(({ type, data }) => type === 'assistant/message' && data.turn === 3).data.message.content = [
    text(`Use ${KEY} now`),
  ]
  const sharer = valueOf(await openSharer({ main: { file: blobOf(atVersion(log, 4)) } }))
  const { hits, choices } = await sharer.review(defaultShareOptions())
  expect(choices).toMatchObject([
    { turn: 1, turnNumber: 1 },
    { turn: 3, turnNumber: 2 },
  ])
  expect(hits.find(({ value }) => value === KEY).contexts).toMatchObject([{ turn: 2 }])
})

test.each(['assistant', 'text', 'user', 'tool-result', 'a', '1', 'key', 'session'])(
  'the term "%s" does not break the log',
  async (term) => {
    await judged(
      await imported(
        await share(
          atVersion(
            newSession(makeRng('terms'))
              .turn({ calls: [1] })
              .turn()
              .compact(),
            0,
          ),
          { terms: [term] },
        ),
      ),
    )
  },
)

test('Markdown lets no text add markup, a link or an image, or leave its block', async () => {
  const text = '<img src=x> ![a](http://a.test/b) [c](javascript:d)\n\n[e]: http://a.test\n\n</details>\n````\n<b>open'
  const log = conversation(text, [
    [text, { thinks: text, says: text, calls: [[text, { text }, text]] }, { says: '**Bold** `a<b`\n```js\nx\n```' }],
  ])
  const html = new MarkdownIt({ html: true }).render(await (await share(log, { format: 'md' })).file.text())
  expect(html).not.toMatch(/<img|<a |<b>open/)
  expect(html.split('<details>').length).toBe(html.split('</details>').length)
  expect(html).toContain('<p><strong>Bold</strong> <code>a&lt;b</code></p>\n<pre><code class="language-js">x')
})
