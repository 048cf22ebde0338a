// Made-up secrets in the forms that tools print. `secret` marks the value that must not be in a share.
import { makeRng } from '../support/corpus/random.ts'

const CAPITALS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'
const [SMALL, DIGITS] = [CAPITALS.toLowerCase(), '0123456789']

export function secretForms(seed: number) {
  const rng = makeRng(`s${seed}`)
  const of = (set: string) => (length: number) => Array.from({ length }, () => set[rng.int(0, set.length - 1)]).join('')
  const [mixed, capitals, small] = [CAPITALS + SMALL + DIGITS, CAPITALS + DIGITS, SMALL + DIGITS].map(of)
  const [letters, digits, hex] = [SMALL, DIGITS, '0123456789abcdef'].map(of)
  const { uuid } = rng
  const bytes = (length: number) => rng.bytes(length).toString('base64')
  const password = () =>
    rng.pick(['Winter', 'Zhang', 'Prod', 'Falcon', 'Qwer']) + letters(3) + rng.pick(['@', '#', '!', '_']) + digits(4)
  const plainPassword = () => `Prod${letters(4)}${digits(4)}`

  const forms: { name: string; text: string; secrets: string[] }[] = []
  const marked: string[] = []
  const secret = (value: string) => (marked.push(value), value)
  const form = (name: string, text: string) => forms.push({ name, text, secrets: marked.splice(0) })
  form(
    'env aliyun',
    `ALIBABA_CLOUD_ACCESS_KEY_ID=LTAI5t${mixed(18)}\nALIBABA_CLOUD_ACCESS_KEY_SECRET=${secret(mixed(30))}`,
  )
  form('aliyun oss2.Auth positional', `auth = oss2.Auth('LTAI5t${mixed(18)}', '${secret(mixed(30))}')`)
  form('aliyun AccessKey.csv', `AccessKey ID,AccessKey Secret\nLTAI5t${mixed(18)},${secret(mixed(30))}`)
  form(
    'ossutilconfig',
    `[Credentials]\nlanguage=CH\naccessKeyID=LTAI5t${mixed(18)}\naccessKeySecret=${secret(mixed(30))}`,
  )
  form('tencent env', `TENCENTCLOUD_SECRET_ID=AKID${mixed(32)}\nTENCENTCLOUD_SECRET_KEY=${secret(mixed(32))}`)
  form('coscmd -a -s', `coscmd config -a AKID${mixed(32)} -s ${secret(mixed(32))} -b demo-1250000000 -r ap-guangzhou`)
  form('volc ak/sk', `ak = "AKLT${mixed(43)}"\nsk = "${secret(btoa(btoa(hex(32))))}"`)
  form('ark key', `export ARK_API_KEY=${secret(uuid())}`)
  form(
    'huawei credentials.csv',
    `User Name,Access Key Id,Secret Access Key\n"dev",${capitals(20)},${secret(mixed(40))}`,
  )
  form('feishu webhook', `https://open.feishu.cn/open-apis/bot/v2/hook/${secret(uuid())}`)
  form(
    'feishu builder',
    `client = lark.Client.builder().app_id("cli_${hex(16)}").app_secret("${secret(mixed(32))}").build()`,
  )
  form('dingtalk webhook', `https://oapi.dingtalk.com/robot/send?access_token=${secret(hex(64))}`)
  form('dingtalk sign yaml', `dingtalk:\n  sign: ${secret('SEC' + hex(64))}`)
  form(
    'wecom corpsecret',
    `https://qyapi.weixin.qq.com/cgi-bin/gettoken?corpid=ww${hex(16)}&corpsecret=${secret(mixed(43))}`,
  )
  form(
    'wechat EncodingAESKey',
    `wx:\n  mp:\n    aesKey: ${secret(mixed(43))}\n    EncodingAESKey: ${secret(mixed(43))}`,
  )
  form('wechat pay apiV3Key', `wx:\n  pay:\n    apiV3Key: ${secret(mixed(32))}`)
  form('serverchan', `curl https://sctapi.ftqq.com/${secret('SCT123456T' + mixed(24))}.send -d title=done`)
  form('baidu map ak', `https://api.map.baidu.com/geocoding/v3/?address=x&ak=${secret(mixed(32))}`)
  form('zh prose 是', `数据库密码是${secret(password())}你连一下`)
  form('zh 账号密码', `账号密码：admin/${secret(password())}`)
  form('bt panel', `外网面板地址: http://10.0.0.8:8888/abcd\nusername: abcdefgh\npassword: ${secret(hex(8))}`)
  form('gitee url', `origin\thttps://oauth2:${secret(hex(32))}@gitee.com/me/repo.git (fetch)`)
  form('compose list', `services:\n  db:\n    environment:\n      - MYSQL_ROOT_PASSWORD=${secret(password())}`)
  form('compose redis command', `    command: redis-server --appendonly yes --requirepass ${secret(plainPassword())}`)
  form('compose healthcheck', `      test: ["CMD", "mysqladmin", "ping", "-uroot", "-p${secret(plainPassword())}"]`)
  form('compose neo4j', `      - NEO4J_AUTH=neo4j/${secret(plainPassword())}`)
  form('python getenv default', `DB_PASSWORD = os.getenv("DB_PASSWORD", "${secret(password())}")`)
  form('k8s secret named', `apiVersion: v1\nkind: Secret\ndata:\n  password: ${secret(btoa(password()))}`)
  form('k8s secret neutral 2', `apiVersion: v1\ndata:\n  smtp: ${secret(btoa(mixed(24)))}\nkind: Secret\ntype: Opaque`)
  form(
    'k8s dockerconfigjson',
    `data:\n  .dockerconfigjson: ${secret(btoa(JSON.stringify({ auths: { 'r.test': { username: 'u', password: password(), auth: btoa('u:' + password()) } } })))}\nkind: Secret`,
  )
  form('k8s describe pod', `    Environment:\n      DB_PASSWORD:   ${secret(password())}\n      DB_HOST:       db`)
  form('kubectl from-literal', `kubectl create secret generic db --from-literal=password='${secret(password())}'`)
  form(
    'helm --set',
    `helm install pg bitnami/postgresql --set auth.postgresPassword=${secret(plainPassword())},auth.database=app`,
  )
  form(
    'terraform output -json',
    `{\n  "db_password": {\n    "sensitive": true,\n    "type": "string",\n    "value": "${secret(password())}"\n  }\n}`,
  )
  form(
    'tfstate random_password',
    `"type": "random_password",\n"instances": [{ "attributes": {\n  "length": 20,\n  "result": "${secret(mixed(20))}",\n  "special": false } }]`,
  )
  form(
    'aws secretsmanager',
    `{ "Name": "prod/db", "SecretString": "{\\"username\\":\\"app\\",\\"password\\":\\"${secret(password())}\\"}" }`,
  )
  form('aws configure set', `aws configure set aws_secret_access_key ${secret(bytes(30))}`)
  form(
    'azure conn',
    `DefaultEndpointsProtocol=https;AccountName=demo;AccountKey=${secret(bytes(64))};EndpointSuffix=core.windows.net`,
  )
  form(
    'npmrc',
    `//registry.corp.test/:_authToken=${secret(uuid())}\n//r2.test/:_auth=${secret(btoa('u:' + password()))}\n//r3.test/:_password=${secret(btoa(password()))}`,
  )
  form('netrc', `machine api.test login me password ${secret(plainPassword())}`)
  form('docker config', `{"auths":{"r.test":{"auth":"${secret(btoa('me:' + password()))}"}}}`)
  form('spring xml', `<property name="password" value="${secret(password())}"/>`)
  form('oracle thin', `jdbc:oracle:thin:scott/${secret(plainPassword())}@db:1521:orcl`)
  form('go dsn', `dsn := "root:${secret(password())}@tcp(127.0.0.1:3306)/app?charset=utf8mb4"`)
  form('mongo @ in pw', `mongodb://admin:${secret('Zhang' + letters(4) + '@' + digits(4))}@10.0.0.8:27017/app`)
  form('redis url', `redis://:${secret(plainPassword())}@cache:6379/0`)
  form(
    'jdbc getConnection',
    `DriverManager.getConnection("jdbc:mysql://db:3306/app", "root", "${secret(password())}");`,
  )
  form('smtp login', `server.login("me@corp.test", "${secret(letters(16))}")`)
  form('sshpass', `sshpass -p '${secret(password())}' ssh root@10.0.0.8`)
  form('chpasswd', `RUN echo 'root:${secret(plainPassword())}' | chpasswd`)
  form('mc alias', `mc alias set minio http://minio:9000 admin ${secret(plainPassword())}`)
  form('jenkins initial', `Please use the following password to proceed to installation:\n\n${secret(hex(32))}\n`)
  form('wp-config', `define( 'DB_PASSWORD', '${secret(password())}' );`)
  form('django', `SECRET_KEY = '${secret('django-insecure-' + small(12) + '(#%' + small(12) + '*&' + small(10))}'`)
  form('slack webhook', `https://hooks.slack.com/services/T${capitals(10)}/B${capitals(10)}/${secret(mixed(24))}`)
  form('infura', `RPC_URL=https://mainnet.infura.io/v3/${secret(hex(32))}`)
  form('hardhat accounts', `mainnet: { url, accounts: ["0x${secret(hex(64))}"] }`)
  form('wireguard', `[Interface]\nPrivateKey = ${secret(bytes(32))}`)
  form('clash trojan', `trojan://${secret(uuid())}@proxy.test:443?sni=x#hk`)
  form('ss://', `ss://${secret(btoa('aes-256-gcm:' + mixed(16)).replace(/=/g, ''))}@p.test:8388#hk`)
  form('env DB_PWD / PASS', `DB_PWD=${secret(password())}\nRABBITMQ_DEFAULT_PASS=${secret(password())}`)
  form('go []byte key', `var jwtSecret = []byte("${secret(mixed(32))}")`)
  form('c define', `#define WIFI_PASSWORD "${secret(password())}"`)
  form('Dockerfile ENV', `ENV DB_PASSWORD ${secret(plainPassword())}`)
  form('git diff env', `@@ -1,2 +1,2 @@\n-DB_PASSWORD=${secret(password())}\n+DB_PASSWORD=${secret(password())}`)
  form(
    'powershell env',
    `Name                           Value\n----                           -----\nDB_PASSWORD                    ${secret(password())}`,
  )
  form('securestring', `$p = ConvertTo-SecureString "${secret(password())}" -AsPlainText -Force`)
  form('ngrok', `ngrok config add-authtoken ${secret(mixed(27) + '_' + mixed(21))}`)
  form('x-api-key', `> x-api-key: ${secret(mixed(40))}`)
  form('postman env', `{ "key": "api_token", "value": "${secret(mixed(32))}", "enabled": true }`)
  form('yaml block scalar', `api_token: >-\n  ${secret(mixed(40))}`)
  form('python paren-wrapped', `API_SECRET = (\n    "${secret(mixed(64))}"\n)`)
  form(
    'sequelize positional',
    `const db = new Sequelize('shop', 'root', '${secret(password())}', { dialect: 'mysql' })`,
  )
  form('prose use as', `use ${secret(password())} as the password`)
  form('mysqli_connect', `$c = mysqli_connect('db', 'root', '${secret(password())}', 'shop');`)
  form('plist', `<key>ApiToken</key>\n<string>${secret(mixed(32))}</string>`)
  form('yaml list', `api_keys:\n  - ${secret(mixed(32))}\n  - ${secret(mixed(32))}`)
  form('neutral webhook signing', `WEBHOOK_SIGNING=${secret(mixed(40))}`)
  return forms
}
