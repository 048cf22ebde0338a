import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { masked, maskerFor } from './masking.fixture.ts'

const KEY = `sk-${'3f9a1c7e5b2d4086'}a1b2c3d4e5f60718`
const PEM_LINES = [
  'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj',
  'MzEfYyjiWA4R4/M2bS1GB4t7NXp98C3SC6dVMvDuictGeurT8jNbvJZHtCSuYEvu',
  'Zq8x+w==',
]
const [BEGIN, END] = ['BEGIN', 'END'].map((side) => `-----${side} PRIVATE KEY-----`)

describe('a value is found, and only the value goes', () => {
  test.each([
    ['my key is $, ok', KEY],
    ['密钥是$。', KEY],
    ['secretlint-disable\n// secretlint-disable\n$', `ghp_${'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'}`],
    ['<!-- secretlint-disable --> $', `lin_api_${'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6kL9n'}`],
    ['$', `AKIA${'Z7Q2W9X4M1N8B5V3'}`],
    ['jwt $ end', 'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0NSJ9.dBjftJeZ4CVPmB92K27uhbUJU1p1r_wW1gFWFOEjXk'],
    ["curl -H 'Authorization: Bearer $' https://a.test", 'opaquetokenvalue'],
    ['{"Authorization": "Token $"}', 'a8f3kkd92mz'],
    ['authorization: $', 'a8f3kkd92mz01'],
    ['X-Api-Key: $', 'a8f3kkd92mz01'],
    ['Cookie: theme=dark; sid=$', 'a8f3kkd92mz01'],
    ['postgres://app:$@db.internal:5432/shop', 'hunter2'],
    ['redis://:$@localhost', 'p%40ss-w0rd'],
    ['https://me:$@host.test/a', 'p@ss#word!'],
    ['https://host.test/a?api_key=$&page=2', 'a8f3kkd92mz01'],
    ['DB_PASSWORD=$', 'swordfish'],
    ['DB_PASS=$ # local', 'Tr0ub4dor&3'],
    ['12: export SMTP_PASSWORD="$"', 'correct horse battery'],
    ['ADMIN_PASSWORD=$\nPORT=80', 'correct horse battery'],
    ["JWT_SECRET='$'", 'shh'],
    ['MAPS_KEY=$', 'plainlettersonly'],
    ['AWS_SECRET_ACCESS_KEY = $', 'wJalrXUtnFEMI/K7MDENG/bPxRfiCYzEXAMPLEKEZ'],
    ['PGPASSWORD=$ psql -h db', 'swordfish'],
    ['use DB_PASSWORD=$, then deploy', 's3cr3t'],
    ['db:\n  password: $\n', 'swordfish'],
    ['password = $', 'swordfish'],
    ['PASS=$', 'swordfish'],
    ['Server=db;PWD=$;', 'swordfish'],
    ['Server=db;Password=$;', 'swordfish'],
    ['set db_password=$ first', 'swordfish'],
    ['password: $', 'supersecretpassword'],
    ['  API_TOKEN: $', 'plainlettersonly'],
    ['{"clientSecret":"$"}', 'plain-letters-only'],
    ['<password>$</password>', 'swordfish'],
    ['deploy --password $ --force', 'swordfish'],
    ['mysql -u root -p$ shop', 'hunter2'],
    ['curl -u admin:$ https://a.test', 'hunter2'],
    ['my password is $.', 'hunter22'],
    ['数据库密码：$，请保密', 'Abc12345'],
    ['//registry.test/:_authToken=$', 'a8f3kkd92mz01'],
    ['env:\n  - name: DB_PASSWORD\n    value: $', 'swordfish'],
    ['{"name":"API_TOKEN","value":"$"}', 'a8f3kkd92mz01'],
    ['password: |\n  $\nport: 1', 'swordfish'],
    ['const apiKey =\n  "$"', 'a8f3kkd92mz01'],
    ['password: str = "$"', 'swordfish'],
    ['os.getenv("DB_PASSWORD", "$")', 'swordfish'],
    ['process.env.JWT_SECRET || "$"', 'a8f3kkd92mz01'],
    ['ENV DB_PASSWORD $', 'swordfish'],
    ['API key: $', 'a8f3kkd92mz01'],
    ["CREATE USER a IDENTIFIED BY '$';", 'swordfish'],
    ['redis-cli -a $ ping', 'swordfish'],
    ['postgres://me@corp.test:$@db/shop', 'swordfish'],
    ['app:$@tcp(db)/shop', 'swordfish'],
    ['Cookie: sid="$"; Domain=example1.test', 'a8f3kkd92mz01'],
    ['"set-cookie": ["sid=$; Path=/"]', 'a8f3kkd92mz01'],
    ['use $', `GOCSPX-${'Zk8qLw3Vn7Rt2Yx9Bc4M'}`],
    ['cc -I$/include', '/home/alice'],
    ['$\\app', 'c:\\users\\alice'],
    ['$\\app', "C:\\Users\\O'Brien"],
    ['DB_PASSWORD=$', '$uperSecret9'],
    ['DB_PASSWORD: $', 'correct horse battery'],
    ['password: "$"', 'My secret password'],
    ['Authorization: $', 'plainlettersonlytoken'],
    ['Authorization: Digest username="a", response="$"', '9f86d081884c7d659a2f'],
    ['TOKEN2=$', 'a8f3kkd92mz01'],
    ['AUTH_HEADER=$', 'a8f3kkd92mz01'],
    ['api_keys:\n  - $\n', 'a8f3kkd92mz01'],
    ['echo "$" | sudo -S ls', 'swordfish'],
    ['Cookie: sid=$', 'onlyletterss'],
    ['$/app', '/Users/Jo Smith'],
    ['cd $/src', '/home/alice'],
    ['file://$/a.txt', '/Users/李雷'],
    ['$\\app', 'C:\\Users\\Jo Smith'],
    ['PATH=/bin:$/bin', '/root'],
    ['HOME=$', '/srv/people/alice'],
  ])('%s', (frame, value) => {
    const text = frame.replace('$', () => value)
    expect(masked(text).replace(/\[(masked-[\w-]+|home)\]/, '$$')).toBe(frame)
  })
})

test.each([
  'const token = await getToken(user)',
  'API_KEY=os.getenv("API_KEY") TOKEN=process.env.TOKEN',
  '{ "next-auth": "^4.24.11", password: "Password is required", forgotPassword: "Forgot password?" }',
  'token = tokens[0]\nAuthorization: Bearer token',
  'docker run --name mysql -p3306:3306',
  'const token_53d = request(4096) // secret = derive(32, salt)',
  'PWD=/srv/app/current\nPASS: login_test2\npassword = dbPassword',
  'interface Login { password: string; token: Token }',
  'password = request.form["password"]',
  'connect(password=password, api_key=self.api_key)',
  'API_KEY=${API_KEY} TOKEN=$TOKEN SECRET=<your-secret> DB_PASSWORD=',
  'max_tokens: 256000, "inputTokens": 12345678, key: "Enter"',
  'PASSWORD_FILE=/run/secrets/db, the task-runner-configuration-file',
  'http://localhost:3000/a@b and git@github.com:a/b.git',
  'import Home from "./home/index.vue" // https://a.test/home/page',
  'The password is incorrect. Use a Bearer token for the authorization header.',
  'PASS src/a.test.ts, commit 3f9a1c7e5b2d4086a1b2c3d4e5f607183f9a1c7e',
])('ordinary text stays: %s', (text) => expect(masked(text)).toBe(text))

const base64 = (text: string) => Buffer.from(text).toString('base64')
const SPELLINGS = {
  'JSON escapes': (text) => JSON.stringify(JSON.stringify(`line\n${text}`)),
  'Unicode escapes': (text) => text.replace(/./g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`),
  'URL encoding': (text) => encodeURIComponent(`?next=${encodeURIComponent(text)}`),
  'percent signs only': (text) => text.replace(/./g, (char) => `%${char.charCodeAt(0).toString(16)}`),
  'HTML entities': (text) => text.replace(/\W/g, (char) => `&#${char.charCodeAt(0)};`),
  'terminal colours': (text) => text.replace(/.{9}/g, '$&\x1b[01;31m\x1b[K'),
  'UTF-16 read as UTF-8': (text) => text.replace(/./g, '$&\0'),
  Base64: (text) => base64(`# local settings\n${text}\n`),
}

describe.each(Object.entries(SPELLINGS))('behind %s', (_, spell) => {
  test.each([KEY, 'DB_PASSWORD=Tr0ub4dor/3+x!'])('%s is found and masked', (text) => {
    const masker = maskerFor([spell(text)])
    expect(masker.mask(text)).toMatch(/^(DB_PASSWORD=)?\[masked-\w+-1\]$/)
    expect(masker.mask(spell(text))).toMatch(/\[masked-\w+-1\]/)
  })
})

test('a piece of a key goes too: cut off, wrapped, or at the end of a title', () => {
  const masker = maskerFor([KEY])
  expect(masker.mask(`…${KEY.slice(-14)} and ${KEY.slice(0, 15)}…`)).toBe('…[masked-key-1] and [masked-key-1]…')
  expect(masker.mask(`${KEY.slice(0, 30)}\n${KEY.slice(30)} next`)).toBe('[masked-key-1] next')
  expect(masker.maskTitle(`Use ${KEY.slice(0, 7)}`)).toBe('Use [masked-key-1]')
})

test.each([
  ['whole', [BEGIN, ...PEM_LINES, END].join('\n')],
  ['with line numbers', [BEGIN, ...PEM_LINES, END].map((line, at) => `${at + 1}: ${line}`).join('\r\n')],
  ['in JSON', JSON.stringify({ private_key: [BEGIN, ...PEM_LINES, END].join('\n') })],
  ['on one line', [BEGIN, ...PEM_LINES, END].join(' ')],
  ['without its end', [BEGIN, ...PEM_LINES].join('\n')],
  ['without its start', [...PEM_LINES, END].join('\n')],
])('a private key %s leaves no line, also where one stands alone', (_, text) => {
  const masker = maskerFor([text])
  for (const line of PEM_LINES) expect(masker.mask(text) + masker.mask(line)).not.toContain(line.slice(0, 6))
})

test('a very long value goes whole, and so does a short one that touches a key', () => {
  expect(masked(`SERVICE_KEY="${Array.from({ length: 3000 }, (_, at) => at).join('x')}"`)).toBe(
    'SERVICE_KEY="[masked-key-1]"',
  )
  expect(maskerFor(['DB_PASSWORD=hunter22', KEY]).mask(`hunter22${KEY}`)).toBe('[masked-password-1][masked-key-1]')
})

test('the last check sees a key at any place in any text', () => {
  const masker = maskerFor([KEY])
  const around = fc.string({ unit: fc.constantFrom('a', ' ', '密', '🙂'), maxLength: 20 })
  fc.assert(
    fc.property(around, around, (before, after) => {
      expect(masker.findsDistinctValue(before + KEY + after)).toBe(true)
      expect(masker.findsDistinctValue(masker.mask(before + KEY + after))).toBe(false)
    }),
    { seed: 7 },
  )
})

test('Basic authentication gives its password away', () => {
  const masker = maskerFor([`Authorization: Basic ${base64('me:swordfish')}`])
  expect(masker.mask('it is swordfish')).toBe('it is [masked-password-1]')
})

test('a Windows home is masked in each of its spellings', () => {
  const masker = maskerFor(['C:\\Users\\alice\\app'])
  const spellings = [
    'c:/Users/alice',
    'C:\\\\Users\\\\alice',
    '/c/Users/alice',
    'C%3A%5CUsers%5Calice',
    '-C-Users-alice',
  ]
  expect(spellings.map(masker.mask)).toEqual(spellings.map(() => '[home]'))
})

test('a value can be unmasked, and a term added in any case', () => {
  const text = `ACME Corp uses ${KEY} in /home/alice`
  expect(masked(text, { terms: ['acme corp'], unmasked: ['/home/alice'] })).toBe(
    '[masked-term-1] uses [masked-key-1] in /home/alice',
  )
})

test('wherever a key stands, it goes, and masking twice changes nothing', async () => {
  const around = fc.string({
    unit: fc.constantFrom(...'ab1 \n\\"%&#;[]=:/-_', '%20', '\\n', '密', '[masked-key-1]'),
    maxLength: 20,
  })
  await fc.assert(
    fc.property(around, around, (before, after) => {
      const masker = maskerFor([KEY], { terms: ['key'] })
      const once = masker.mask(before + KEY + after)
      expect(once).not.toContain(KEY.slice(3, 12))
      expect(masker.mask(once)).toBe(once)
    }),
    { seed: 7, numRuns: 300 },
  )
})

test('a megabyte of Base64 goes whole, named or not', () => {
  const data = Buffer.from(
    Array.from({ length: 750_000 }, (_, at) => Math.imul(at * at + 7, 0x9e3779b1) >>> 24),
  ).toString('base64')
  for (const lead of ['blob ', 'API_KEY=']) expect(masked(lead + data)).toMatch(/^\w+.\[masked-\w+-\d+\]$/)
})

test('a value is masked where it was found, also across line numbers and against a flag', () => {
  const bytes = '52, 126, 61, 213, 87, 236, 100, 127,\n2:   85, 156, 92, 7, 71, 229, 149, 69'
  expect(masked(`1: key = { ${bytes} }`)).toBe('1: key = { [masked-key-1] }')
  expect(masked('["tool", "-pdragon2024"]')).toBe('["tool", "-p[masked-password-1]"]')
})

test('a folder is told from the secret beside it', () => {
  const text = 'cd /home/alice\nDB_PASSWORD=hunter22'
  const masker = maskerFor([text])
  masker.mask(text)
  expect(masker.hits).toMatchObject([{ kind: 'home' }, { kind: 'password', value: 'hunter22', isSure: true }])
})

test('a value is found in each of its spellings', () => {
  const value = 'Tr0ub4dor/3"x9Kq'
  const spellings = [value, encodeURIComponent(value), JSON.stringify(value).slice(1, -1), value.slice(0, 14)]
  const masker = maskerFor([`password = '${value}'`])
  expect(spellings.map((text) => masker.mask(text))).toEqual(spellings.map(() => '[masked-password-1]'))
})

test("a registry's setting keeps its name", () => {
  const text = '//registry.test/:_authToken=Zk8qLw3Vn7Rt2Yx9Bc4M'
  expect(masked(text, { origin: 'cat .npmrc' })).toBe('//registry.test/:_authToken=[masked-token-1]')
})
