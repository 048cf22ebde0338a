import { globSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { expect, test } from '../support/rig/fixtures.ts'
import { expectHealthy } from '../support/rig/health.ts'
import { conversationOf } from '../support/rig/model-request.ts'
import { forge, KEY, PASSWORD, readable, TOKEN, tracesOf } from './planted.ts'

const lastMode = (events) => events.findLast(({ type }) => type === 'sandbox/mode').data.mode

test('secrets planted through real turns are in no export, and the page goes on in DSH', async ({ dsh }) => {
  writeFileSync(join(dsh.workspace, '.env'), `DB_PASSWORD=${PASSWORD}\nGITHUB=${TOKEN}\n`)
  const id = await dsh.createSession()
  await dsh.command(id, '/permission danger-full-access')
  const run = (command: string) => ['bash', { command, description: 'Look' }]
  await dsh.prompt(
    id,
    `Deploy it with ${KEY}`,
    {
      reasoning: `The key is ${KEY}.`,
      chunk: 3,
      tools: [
        ['read', { file_path: '.env' }],
        run('base64 .env; grep --color=always ghp_ .env; pwd; echo $HOME'),
        run(`echo ${encodeURIComponent(PASSWORD)}`),
      ],
    },
    {
      tools: [
        ['subagent', { description: `Try ${TOKEN}`, prompt: `Check ${KEY} and ${PASSWORD}`, run_in_background: false }],
      ],
    },
    { text: `Deployed with ${PASSWORD}.`, chunk: 2 },
  )
  await dsh.send(id, 'Wait', { text: 'Waiting', hang: true })
  await expect
    .poll(() => dsh.model.requests.some(({ body }) => JSON.stringify(body.messages.at(-1)).includes('Waiting')))
    .toBe(true)
  await dsh.send(id, 'A queued prompt')
  await expect.poll(async () => JSON.stringify(await dsh.events(id))).toContain('A queued prompt')
  const exported = join(dsh.home, 'export.zip')
  writeFileSync(
    exported,
    Buffer.from(await (await dsh.get(`/api/session.export?sessionId=${id}&includeDescendants=true`)).arrayBuffer()),
  )
  await dsh.stop('SIGKILL')
  for (const secret of [KEY, TOKEN, PASSWORD, 'A queued prompt'])
    expect(readable(exported, readFileSync(exported))).toContain(secret)

  for (const [source, input] of Object.entries({ log: dsh.logPath(id), exported })) {
    for (const format of ['html', 'md', 'zip']) {
      const out = join(dsh.home, `${source}-shared.${format}`)
      const { stdout } = await forge('share', input, '--out', out)
      const text = readable(out, readFileSync(out)) + stdout.replace(out, '')
      for (const secret of [KEY, TOKEN, PASSWORD]) expect(tracesOf(secret, text), out).toEqual([])
      for (const gone of [dsh.workspace, join(dsh.home, 'user-home'), 'A queued prompt'])
        expect(text, out).not.toContain(gone)
      expect(text).toMatch(/Deployed with \[masked-password-1\]/)
      if (format === 'zip') expect(text).toMatch(/subagents\/[\w-]+\/session(\.v\d+)?\.jsonl/)
    }
  }

  await forge('repair', join(dsh.home, 'log-shared.html'), '--out', dsh.sessionsFolder, '--cwd', dsh.workspace)
  const imported = basename(dirname(globSync('*/session-repaired-*/*', { cwd: dsh.sessionsFolder })[0]))
  await dsh.start()
  await dsh.prompt(imported, 'Go on', { text: 'Going on.' })
  expect([lastMode(await dsh.events(id)), lastMode(await dsh.events(imported))]).toEqual([
    'danger-full-access',
    'read-only',
  ])
  const { messages } = dsh.model.requests.findLast(({ kind }) => kind === 'chat').body
  const seen = conversationOf(messages)
  expect(seen.join('\n')).toMatch(
    /user: Deploy it with \[masked-key-1\][^]*Deployed with \[masked-password-1\][^]*user: Go on/,
  )
  await expectHealthy(dsh, { [imported]: [...seen, 'assistant: Going on.'] })
})
