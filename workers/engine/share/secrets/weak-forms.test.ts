// Each line of weak-forms.txt says that `§` is a password, and has `⏎` for a line's end. The forms are model-labelled.
import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { masked, maskerFor, onlyTheValueGoes, stays, VIEWS } from './masking.fixture.ts'

const PASSWORDS = ['orange', 'sunshine', 'letmein', 'correct-horse', 'Summer2024', 'Welcome1', 'xiaoming']
const forms = readFileSync(new URL('weak-forms.txt', import.meta.url), 'utf8')
  .trimEnd()
  .split('\n')

test.for(forms)('no weak password is left in %j', (form) => {
  const isLeft = (password: string) =>
    [VIEWS.cat, VIEWS.read].some((view) =>
      masked(view(form.replaceAll('⏎', '\n').replaceAll('§', password))).includes(password.slice(-5)),
    )
  expect(PASSWORDS.filter(isLeft)).toEqual([])
})

describe('other weak values', () => {
  onlyTheValueGoes([
    ['解压密码：§', '芝麻开门'],
    ["PRAGMA key = '§'", 'my old cat'],
    ['The password is §.', 'blue sky'],
    ['The password is §.', 'postgres'],
    ['The password is §.', 'kelly'],
  ])
  stays(['密码：至少八位', 'The password is case-sensitive.', 'The password is in config.json.'])
})

test.for([
  ['The password is orange.', 'an orange button'],
  ['Log in with admin / sunshine', 'npm install sunshine'],
  ['密码：今天天气很好', '今天天气很好'],
])('the doubtful hit in %j does not spread', ([found, other]) => {
  const masker = maskerFor([found, other])
  expect(masker.mask(found)).toContain('[masked-password-1]')
  expect(masker.hits).toMatchObject([{ isSure: false }])
  expect(masker.mask(other)).toBe(other)
})

test.for([
  ['requirepass §', 'charlie7'],
  ['unzip it with the password §, please', 'opensesame'],
  ['Use this app password for SMTP: §', 'khfo qicr heil tufp'],
])('a made-up value in %j is masked where it is repeated', ([form, value]) => {
  const repeated = `We saw ${value} there.`
  expect(maskerFor([form.replace('§', value), repeated]).mask(repeated)).not.toContain(value)
})

describe('a word that programmers use, in the place of a password', () => {
  const forms = ['wget --user=ann --password=§ URL', '#define WIFI_PASS "§"', 'rabbitmqctl change_password guest §']
  onlyTheValueGoes(forms.map((form) => [form, 'cookie']))
})
