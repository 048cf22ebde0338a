// Secrets that resemble ordinary text, and the ordinary text that they resemble.
import { expect, test } from 'vitest'
import { Detector } from './detector.ts'
import { masked, onlyTheValueGoes, RANDOM, stays } from './masking.fixture.ts'

const HEX = '9f86d081884c7d659a2feaa0c55ad015'

onlyTheValueGoes([
  ['postgres://u:§@h/db', '1234/abc'],
  ['amqp://jo.smith:§@rabbit', '12/a/b#c'],
  ['https://u:§@h.test', '$ecret1'],
  ['https://u:§@h.test', '1234/abc'],
  ['redis://:§@cache', '$wordfish'],
  ['db:\n  password: § # prod\n  port: 1', 'my.secret.pw'],
  ['DB_PASSWORD=§', '$ecret1'],
  ['db:\n  password: § # prod\n  port: 1', 'my.secret.2024'],
  ['password: §', 'hunter(22)'],
  ['password: §', 's3Cret'],
  ['DB_PASSWORD=§', 'p@ss(?:w0rd'],
  ['password = §;', 'Hunter22x'],
  ['{a:1,b:2,password:§}', 'Hunter22x'],
  ['msg_secret=§', 'swordfish'],
  ['github_token_prod=§', 'Correct9Horse'],
  ['password: §', '[Abc12345'],
  ['spring.datasource.password=§', 'my.secret.pw'],
  ['db:5432:app:me:§', 'hunter22'],
  ['1: *:*:*:postgres:§\r\n', 'sword\\:fish'],
  ['echo "db.test:6432:*:me:§" >> ~/.pgpass', 'swordfish'],
  ['port 6379\nrequirepass §\n', 'swordfish'],
  ['masterauth "§"', 'swordfish'],
  ['redis-server --requirepass § --save 60', 'swordfish'],
  ['["redis-server", "--requirepass", "§"]', 'swordfish'],
  ['I set requirepass § there', 'hunter22'],
  ['get(url, auth=("admin","§"))', 'swordfish'],
  ["HTTPBasicAuth(user, '§')", 'swordfish'],
  ['curl -b "theme=dark; sid=§" a.test', RANDOM],
  ['curl a.test \\\n  -b sid=§ -v', RANDOM],
  ['use §', `ms-${'9f86d081-884c-7d65-9a2f-eaa0c55ad015'}`],
  ['use §', `key-${HEX}`],
  ['use §', `${HEX}-1a2b3c4d-5e6f7a8b`],
  ['Here is the key: §.', HEX],
  ['{"key": "§"}', HEX],
  ['password for admin is §', 'Hunter22!'],
  ['The password of the staging database is `§`.', 'swordfish'],
  ['Password for admin: §', 'hunter22'],
  ['| DB_PASSWORD | § |', 'hunter22'],
  ['| **API key** | `§` |', RANDOM],
  ['| Name | Use | Value |\n|---|---|---|\n| DB_PASSWORD | Login | § |', 'swordfish'],
  ['| User | Password |\r\n| :-- | --- |\r\n| guest | - |\r\n| admin | § |', 'swordfish'],
  ['{"passwords": ["", "§"]}', 'swordfish'],
  ['"apiKeys": [\n  "none",\n  "§"\n]', RANDOM],
  ['tokens:\n  - none\n  - §\n', RANDOM],
  ['["deploy", "--password", "§"]', 'swordfish'],
  ['../..§/x', '/home/alice'],
  ['cat ..§/.zshrc', '/Users/alice'],
  ['HOMEPATH=§', '\\Users\\alice'],
  ['..\\..§\\a', '\\Users\\Jo Smith'],
  ['docker exec web curl -u me:§ a.test', 'swordfish'],
])

stays([
  'http://localhost:5173/@vite/client http://registry:4873/vue@3.4.0 http://api:3000/users/jo@a.test',
  'postgres://db:5432/shop?user=me@corp.test docker://registry:5000/app@sha256:abc',
  'postgres://u:$DB_PASS@h/db postgres://u:$password@h/db postgres://u:${pw}@h/db',
  'login({\n  name,\n  password: account.hash\n})',
  'password: req.body.password',
  'password: z.string().min(8)',
  'class User:\n  password: Optional[str]',
  'password: varchar(255)',
  'token: vscode.CancellationToken',
  'self.password=account.password',
  'fe80:1234:abcd:ef01:2345 src/a.ts:1234:5:error:unused root:x:0:0:root',
  'Set requirepass before you start. Use requirepass instead',
  'auth=(user, password) auth=("user", "password")',
  'curl a.test && git checkout -b feature/long-branch-2',
  `cache-key-${HEX}, cache key: ${HEX}, cacheKey: ${HEX}, key: ${HEX}.png`,
  'The password for admin is incorrect. [sudo] password for alice: Sorry',
  '| Name | Type |\n|---|---|\n| password | string |\n| password | varchar(255) |\n| API_KEY | Your key |',
  '| Secret | Use |\n|---|---|\n| S3_TOKEN | Upload |',
  '| User | Password |\n|---|---|\n\n| admin | enabled |',
  '{"tokens": ["Hello", "wonderful"], "password": ["confirmed", "max:255"], "secrets": ["db_password"]}',
  'import a from "../../home/feed/a.ts"\n<img src="../home/banner.png"> ../home/components/A.vue',
  'use App\\Users\\Profile;',
  'auth: oauth2Client,',
  'token: "identifier"',
  'docker run -u node:node img; docker run -u 1000:1000 img; docker run mongo -p 27017:27017',
  'const firstToken = tokens[0],\ntoken.start = firstToken.range[0];\nsecret = keypair[:32]',
  'token.close = `)${expression})`\nexports.Socks5Auth = exports.Socks4Response = 1',
  'r.push({marker:r,token:e.tokens.length-1,end:-1});f({ready:a(),password:C,rawPassword:j,level:M})',
  'let{tokenStart:l}=t,u=t.getToken(); tokenRaw = "identifiers"',
  'const THEME_KEY = "app-theme"\nconst ERR_BAD_PASSWORD = "Try again"\nHEX_PAT = "[0-9A-Fa-f]{1,4}"',
  'password = base64.b16encode(random[8:])\nDB_PASSWORD={self.password}',
  'To pass tests/unit2.py, the password is required. The password is wrong. The password is stored.',
  'Args:\n  password: the password of the user\n  secret: A shared value',
  'getToken("openid-scope"); map.set("tokens", "many of them"); zip -r a.zip src; unzip -p a.zip b',
])

test("a password that equals its user's name goes", () => {
  expect(masked('docker exec web curl -u admin:admin a.test')).toBe(
    'docker exec web curl -u admin:[masked-password-1] a.test',
  )
})

test("a list in a call's arguments or in a tool's record is known by its name", () => {
  const detector = new Detector()
  detector.scanTogether(JSON.stringify({ passwords: ['swordfish', 'hunter22'], files: ['a1b2c3d4.ts'] }))
  detector.scan(RANDOM, 'tokens')
  detector.scan('12345678', 'inputTokens')
  expect(detector.finish().secrets.map(({ value }) => value)).toEqual(['swordfish', 'hunter22', RANDOM])
})
