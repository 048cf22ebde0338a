import { describe, expect, test } from 'vitest'
import { conversation } from '../../../e2e/app/conversation.ts'
import { secretForms } from '../../../e2e/share/secret-forms.ts'
import { masked, VIEWS } from './secrets/masking.fixture.ts'
import { everythingIn, share } from './share.fixture.ts'

const leaked = (forms, text: string) =>
  forms.flatMap(({ name, secrets }) => (secrets.some((secret) => text.includes(secret)) ? name : []))

describe.each(Object.entries(VIEWS))('seen through %s', (_, view) => {
  test('each form of secret is masked by itself, on any seed', () => {
    for (let seed = 1; seed <= 10; seed++)
      expect(secretForms(seed).flatMap((form) => leaked([form], masked(view(form.text))))).toEqual([])
  })

  test('none is in any format, also where a reply repeats it', async () => {
    const forms = secretForms(11)
    const calls = forms.map(({ text }) => ['bash', { command: 'cat notes.txt' }, view(text)])
    const says = forms.flatMap(({ secrets }) => secrets).join(' ')
    const log = conversation('Forms', [['Look', { calls }, { says }]])
    for (const format of ['html', 'md', 'zip'])
      expect(leaked(forms, await everythingIn(await share(log, { format })))).toEqual([])
  })
})

test.each([
  ["expect(login({ password: 'wrong' })).toBe(401)", 'wrong'],
  ["'password' => 'required|min:8',", 'required|min:8'],
  ['#define LOG_TOKEN "info"', 'info'],
  ['mysql://root:root@db/shop', 'root'],
  ['POSTGRES_PASSWORD=postgres', 'postgres'],
  ['const password = "invalidPassword"', 'invalidPassword'],
  ['Expand-Archive $zip -Path out', 'Path'],
])('the ordinary word in %j stays everywhere else', async (output, word) => {
  const log = conversation('Words', [
    ['Go', { calls: [['bash', { command: 'ls' }, output]] }, { says: `See ${word} here` }],
  ])
  expect(await everythingIn(await share(log, { format: 'md' }))).toContain(`See ${word} here`)
})

test.each([
  ['cat .env.local', 'smtp_login2 = swordfish', true],
  ['cat notes.ini', 'smtp_login2 = swordfish', false],
  ['cat src/token.py', 'swordfish', false],
  ['cat token', 'swordfish', true],
  ['git rev-parse HEAD', '3f9a1c7e5b2d4086a1b2c3d4e5f607183f9a1c7e', false],
  ['cat notes.txt', '3f9a1c7e5b2d4086a1b2c3d4e5f607183f9a1c7e', true],
])('the output of `%s` is judged by where it comes from', async (command, output, isMasked) => {
  const log = conversation('Origin', [['Go', { calls: [['bash', { command }, output]] }]])
  expect((await everythingIn(await share(log, { format: 'md' }))).includes(output)).toBe(!isMasked)
})
