import { describe } from 'vitest'
import { onlyTheValueGoes, RANDOM, stays } from './masking.fixture.ts'

const HEX = '9f3a7c1e5b8d2046ac13e57b90df2468'
const each = (value: string, frames: string[]) => onlyTheValueGoes(frames.map((frame) => [frame, value]))

describe('commands', () => {
  each('Blue7horse!', [
    ...['curl -ubob:§ x', 'curl -su bob:§ x', 'curl -k -sSu "bob:§" x', 'curl --proxy-user bob:§ x'],
    ...['git pull && curl -u bob:§ x', 'http -a bob:§ api.test', 'https POST api.test -a bob:§'],
    ...['podman login -u bob -p § quay.io', 'helm registry login -u bob -p § x', 'twine upload -u bob -p § dist/*'],
    ...['openssl enc -aes-256-cbc -k §', 'ssh-keygen -t ed25519 -N "§" -f id', '7z a -p§ out.7z x'],
    "SET PASSWORD FOR 'bob'@'%' = '§';",
  ])
  each(RANDOM, ['curl --oauth2-bearer § x', 'vault login §', 'wandb login --relogin §'])
  stays([
    ...['find . -name mysql -print', 'git push -u origin:main', 'rsync -a -u host:/srv/app .'],
    ...['ssh-keygen -t ed25519 -N "" -f id', 'vault login -method=userpass username=bob', 'curl -sS -o a:b x'],
  ])
})

describe('code and sentences', () => {
  each('Blue7horse!', [
    ...["define( 'DB_PASSWORD', '§' );", 'os.getenv("DB_PASSWORD", default="§")', 'password = SecretStr("§")'],
    ...['DriverManager.getConnection(url, "root", "§")', "jwt.sign({ id: 1 }, '§')", 'pw: §', '账号admin 密码§，谢谢'],
  ])
  each(RANDOM, [
    ...['[Environment]::SetEnvironmentVariable("API_KEY", "§", "User")', 'let api_key = String::from("§");'],
    ...['use this key: §', 'SECRET_KEY_ENCRYPTION=§', 'key = "§"', '我的key是§'],
  ])
  each('Blue7/horse', ['Driver=x;UID=sa;PWD=§;'])
  stays(['declare -x PWD="/srv/shop"', '"PWD": "/srv/shop/api",', 'PWD=/srv/shop'])
  each('Super Secret Password', ['password: "§"'])
  each(HEX, ['https://mainnet.infura.io/v3/§', 'https://api.test/weather?q=x&appid=§'])
  stays([
    ...["src/auth/password.ts:42:import bcrypt from 'bcrypt'", 'lib/token.py:108:def refresh2():'],
    ...['"changePassword": "Change password",', '"confirmPassword": "确认密码",', 'password: "密码至少8位"'],
    ...['password: "Passwords must have 8 characters."', "passwordStrength: 'medium'", '密码sha256，密码12位'],
    ...['"next-auth": "5.0.0-beta.19",', '"generate-password": "1.7.1"', 'password_encryption = scram-sha-256'],
    ...['pad_token = "<|endoftext|>"', 'key: "useOauth2ClientSettingsPanel"', 'pick("API_KEY", "APP_NAME", "PORT")'],
  ])
})

describe('providers', () => {
  const prefixes = 'sntrys_ glrt- pcsk_ lsv2_pt_ sb_secret_ nfp_ PMAK- glsa_ jina_ ALTAK- 1//0'
  for (const prefix of prefixes.split(' ')) each(prefix + RANDOM + RANDOM, ['Try § now'])
  for (const prefix of ['fw_', 'app-', 're_Ab12Cd34_']) each(`${prefix}${RANDOM}abcd`, ['Try § now'])
  stays(['jina_embeddings_v2_base_en_model', 'app-navigationSidebarWrapper', 'sb_secret_key_for_staging_2024'])
})
