// Short values, sessions, tables and homes as they turn up in real work. Every secret here is made up.
import { describe, expect, test } from 'vitest'
import { masked, maskerFor, onlyTheValueGoes, RANDOM, stays } from './masking.fixture.ts'

const UUID = '7c9e6679-7425-40de-944b-e07fc1f90ae7'

describe('short values and numbers', () => {
  onlyTheValueGoes([
    ['PIN=§\n4829: const rows = 4829', '4829'],
    ['CARD_PIN="§"', '482913'],
    ['{"pin": §, "port": 8080}', '8080'],
    ['simPin: "§"', '0042'],
    ['My PIN is §. I changed the PIN back to §. Use § as the new PIN.', '4829'],
    ['The verification code is §', '482913'],
    ['PIN code: §', '4829'],
    ['您的验证码是§，请勿泄露', '482913'],
    ['密码：§', '123456'],
    ['cvv: §', '737'],
    ['unlock --pin § --retry 3', '4829'],
    ['DB_PASSWORD=§\nab is a benchmark, tab too', 'ab'],
    ['DB_PASSWORD=§\nreplicas=1 v1.1', '1'],
    ['db:\n  password: §\n  pool: 12', '12'],
    ['password = §', '123'],
    ['[db]\rpassword = §\rport = 1', 'swordfish'],
    ['{"password": "§", "grade": "q"}', 'q'],
    ['token: §', 'abc12'],
    ['API_TOKEN=§', 'abc'],
    ['api_key = "§"', 'k9'],
    ['"secret": §,', '90210'],
    ['client_secret: §', '88812345678'],
    ['<password>§</password><n>12</n>', '12'],
    ['postgres://a:§@a/a', 'a'],
    ['mysql -uroot -p§ shop', 'pw'],
    ['mysql -uroot -p§ shop', 'swordfish'],
    ['curl -u bob:§ a.test', '4829'],
    ['Server=db;Password=§;Timeout=30', '123'],
    ['POSTGRES_PASSWORD=§\nimage: postgres:16\npostgres://postgres:§@db', 'postgres'],
    ['MYSQL_ROOT_PASSWORD: §\nuser: root', 'root'],
  ])
  stays([
    'LED_PIN=13\nconst pin = 4\npin: 27, mapping: 123456, spin: 3600',
    'SHOW_PASSWORD=1 MYSQL_ALLOW_EMPTY_PASSWORD=1 MAX_TOKEN=4096 eos_token: 2 PASSWORD_MIN_LENGTH=12',
    'token = 0\nlet token = t1;\n{ token: "+" }\ntoken: "if"\nsecret: u8,\ntoken: uint32',
    'Unexpected token 1234 at line 3. pass: 12, fail: 0',
    'exit code: 1234, status_code=4040, zip_code: 90210',
    'login(user, password=pw)\nconst password = p\n',
    'printf("password=%s", $1)\npassword: ?',
    'PASSWORD_EXPIRY_DAYS=365 password_changed_at: 1712345678',
  ])

  test('one in Base64 takes all of that along', () => {
    expect(masked(btoa('APP_NAME=shop\nDB_HOST=localhost\nDB_PASSWORD=hunter2\nPIN=4829\n'))).toBe('[masked-random-1]')
  })
})

describe('sessions and cookies', () => {
  onlyTheValueGoes([
    ['SESSION_ID=§', RANDOM],
    ['{"sessionId": "§"}', UUID],
    ['session_id: §', '918273645'],
    ['Your session ID is §.', RANDOM],
    ['X-Session-Id: §', RANDOM],
    ['https://a.test/cart;jsessionid=§?a=1', '1A530637289A03B07199A44E8D531427'],
    ['https://a.test/?PHPSESSID=§&page=2', 'el4ukv0kqbvoirg7nkp4dncpk3'],
    ['connect.sid=§; Path=/', 's%3Aq8Zr20kkAb71.x9'],
    ['Cookie: lang=en; sid=§', '73k21'],
    ['Set-Cookie: a=§; Max-Age=31536000; Path=/', RANDOM],
    ['AUTH_COOKIE=§', RANDOM],
    ['document.cookie = "remember=§; path=/"', RANDOM],
    ["headers['Cookie'] = 'a=§'", RANDOM],
    ['get(url, cookies={"theme": "dark", "li_at": "§"})', RANDOM],
    ['#HttpOnly_.a.test\tTRUE\t/\tTRUE\t1767225600\tli_at\t§\n', RANDOM],
    ['{"name": "li_at", "value": "§", "domain": ".a.test"}', RANDOM],
    ['{"httpOnly": true, "name": "li_at", "value": "§"}', RANDOM],
    ['<input name="csrfmiddlewaretoken" value="§">', RANDOM],
  ])
  stays([
    `DSH_SESSION_ID=${UUID} sessionId: "session-${UUID}"`,
    'const sessionId = req.session.id; session = boto3.Session(); session: user1.session',
    'sessionId: "abc-1", session_timeout: 86400000, SESSION_DRIVER=redis, session: 2024-01-05',
    'inside: 12345678, president=Lincoln16',
  ])
})

describe('tables', () => {
  onlyTheValueGoes([
    ['user,password\nadmin,§', 'swordfish'],
    ['id,email,password,role\r\n1,a@a.test,§,owner\r\n\r\n2,b@a.test,§,guest\r\n', 'correct horse'],
    ['\ufeff"User";"Password"\n"Lee; Jo";"§"', 'sword;fish'],
    ['name\tAPI Key\tnote\nci\t§\tfor builds', RANDOM],
    ['1: pin,name\n2: §,bob\n3: §,eve\n4829: end', '4829'],
    ['Export of users,,\nname,note,pwd\nbob,"one, two",§\nDone', 'ab'],
    ['User name,Access key ID,Secret access key\nbob,none,§', 'wJalrXUtnFEMI/K7MDENG/bPxRfiCYzEXAMPLEKEZ'],
    ['"id","name","password"\n"1","bob","§"', 'swordfish'],
    ['id,name,password\n1, bob ,§', 'swordfish'],
    ['name,pin\nbob,§', '4829.0'],
    ['用户,密码\n李雷,§', 'swordfish'],
    ['name,value\nDB_PASSWORD,§\nDB_HOST,localhost', 'swordfish'],
    ['DB_PASSWORD,§\nDB_HOST,localhost', 'hunter22'],
    [' id | name  | password\n----+-------+----------\n  1 | admin | §\n(1 row)', 'swordfish'],
    ['+------+----------+\n| name | password |\n+------+----------+\n| bob  | § |\n+------+----------+', 'swordfish'],
    ['id|name|session_id\n1|bob|§', RANDOM],
    ['NAME   TOKEN                  AGE\nci     §   3d', RANDOM],
    ["INSERT INTO users (name, made, password) VALUES ('a, b', now(), '§'),\n('c', now(), '§');", 'swordfish'],
  ])
  stays([
    'import {\n  user, password,\n  host, database,\n} from "./config"',
    'function login(\n  name,\n  password,\n  remember,\n)',
    'token,count\nhello,12\nworld,7',
    'name,password_changed_at,has_password\nbob,2024-01-05,yes',
    'Enter your name, password\nand address, please',
    'field,type\npassword,string\nemail,varchar',
    'INSERT INTO users (name, password) VALUES ($1, $2)',
  ])
})

describe('homes', () => {
  onlyTheValueGoes([
    ['cat §/notes.txt', '~alice'],
    ['cd § && ls', '~alice'],
    ['scp host:§/a .', '~jo.smith'],
    ['§/a', '/nfs/home/alice'],
    ['§\\a', 'C:\\Documents and Settings\\alice'],
    ['<a href="§/report.pdf">', '/home/alice'],
    ['path: "§/app"', '/home/alice'],
  ])
  stays([
    '@import "~bootstrap/scss/grid"; import a from "~shared/a"; ~5/day, ~10ms, x & ~mask, a~b/c, ~~old/new~~',
    'GET /home/timeline 200\napp.get("/home/inbox/:id")\n<a href="/home/news">\nrouter.push(`/Users/Invite`)',
    '{ path: "/home/dashboard" }, /home/settings, /Users/123, /Users/Shared, /home/index.html',
    '<root><a/></root> https://uni.test/~rsc/regexp',
  ])

  test('a known home is masked after a tilde too, and never in a tag', () => {
    expect(maskerFor(['/home/alice /root/a']).mask('in ~alice, not ~alicent </root>')).toBe(
      'in [home], not ~alicent </root>',
    )
  })
})

describe('values that look like placeholders', () => {
  onlyTheValueGoes([
    ['DB_PASSWORD=§', '<hunter22>'],
    ['DB_PASSWORD=§', '<swordfish>'],
    ['DB_PASSWORD="§"', '<Tr0ub4dor&3>'],
    ['password: §', '<Passw0rd!>'],
    ['API_KEY=§', `<${RANDOM}>`],
    ['Authorization: Bearer §', `<${RANDOM}>`],
    ['postgres://app:§@db/shop', '<hunter22>'],
    ['DB_PASSWORD=§', '%Xk29fj3%'],
    ['DB_PASSWORD=§', '{Xk29fj3}'],
    ['password: ${DB_PASSWORD:-§}', 'swordfish'],
  ])
  stays([
    'DB_PASSWORD=<password> A_KEY=<YOUR_API_KEY> B_KEY=<base64-key> C_TOKEN=<paste it here> D_SECRET=<redacted>',
    'DB_PASSWORD=<dbPassword> A_SECRET=<32-char-secret> B_PASS=<…> postgres://<user>:<pw>@db DB_PWD=<你的密码>',
    'password: <Input/>, Authorization: Bearer <token>',
  ])

  test('the value inside the brackets goes elsewhere too', () => {
    expect(maskerFor(['DB_PASSWORD=<hunter22>']).mask('try hunter22')).toBe('try [masked-password-1]')
  })
})
