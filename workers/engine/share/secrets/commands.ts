// Passwords that commands take in their own ways, and that calls in code take as arguments.
import { kindOfName } from './names.ts'
import { framed, onMatch, type Rule } from './rules.ts'
import { isLiteralSecret } from './values.ts'

const ARGUMENT = String.raw`(?:"([^"\n]{1,200})"|'([^'\n]{1,200})'|([^\s"'\x60|;<>-][^\s"'\x60]{0,200}))`
const OPTIONS = String.raw`[^\n|;&]{0,200}?`
const USER = String.raw`["']?[\w.@-]{1,100}:`
const LOGINS = ['docker', 'podman', 'buildah', 'skopeo', 'oras', 'registry', 'az', 'oc', 'cf'].map(
  (name) => `${name} login`,
)

/** `before` is what stands between one of the commands and the password. */
const command = (names: string[], before: string) =>
  framed('password', names, new RegExp(String.raw`(?<![a-z])(?:${names.join('|')})${before}${ARGUMENT}`, 'dy'))

/** `setPassword("…")`, `put("password", "…")`, and a test that fills in a form. */
const NAMED_ARGUMENT =
  /\((?:(?<=(?:\b(?:set|with)(?=[A-Z])|\.(?=[a-z]*(?:[Pp]assword|[Ss]ecret|[Aa]piKey)\())(\w{3,40})\()|(?<=\b(?:put|set\w{0,12}|option|append|add\w{0,8}|fill|type)\()["']#?([\w.-]{3,60})["'], ?|["']#?([\w -]{3,40})["']\)\.(?:fill|type|send_?[Kk]eys)\()(?:"([^"\n]{1,400})"|'([^'\n]{1,400})')\)/y

export const COMMANDS: Rule[] = [
  command(['sshpass'], ' -p ?'),
  command(['mysql', 'mariadb'], String.raw`${OPTIONS} -p(?!\d+:\d|(?:rint[0f]?|rune|erm|ath)\b)`),
  command(['redis-cli'], `${OPTIONS} -a `),
  command([...LOGINS, 'twine upload', 'mongo'], String.raw`${OPTIONS} -p (?!\d+:\d|\d{4,5}\b)`),
  command(['vault login', 'wandb login'], String.raw`(?: --?[\w=-]{1,40}){0,3} (?=[\w.-]{0,99}\d)(?=[\w.-]{16})`),
  command(['curl '], String.raw`${OPTIONS}(?<= )(?:-[A-Za-z]{0,6}[uU] ?|--proxy-user )${USER}`),
  command(['http ', 'https '], String.raw`(?:\S{1,200} ){0,4}?(?:-a |--auth[ =])${USER}`),
  command(['--oauth2-bearer'], ' '),
  command(['ssh-keygen'], `${OPTIONS} -N `),
  command(['openssl '], `${OPTIONS} -k `),
  command(['7z ', '7za ', 'rar ', 'unrar '], `[aetx](?= )${OPTIONS} -h?p`),
  command(['sqlcmd', 'ipmitool', 'mosquitto_', 'unzip', 'zip'], String.raw`(?:[ps]ub)?(?= )${OPTIONS} -P ?`),
  command(['ldapsearch', 'ldapadd', 'ldapmodify', 'ldapdelete'], `${OPTIONS} -w `),
  command(['smbclient'], String.raw`${OPTIONS} -U ?[^\s%]{1,100}%`),
  command(['htpasswd'], String.raw` -(?:(?=\w*n)\w*b\w* |\w*b\w* \S{1,200} )\S{1,100} `),
  command(['net user'], String.raw` \S{1,100} (?=\S+ /add|\S*\d)`),
  command(['-passin', '-passout', '-password', '-pass'], ' pass:'),
  command(['ConvertTo-SecureString'], '(?: -String| -AsPlainText| -Force){0,3} (?=["\'])'),
  command(['gh secret set'], `${OPTIONS} (?:-b|--body)[ =]`),
  framed(
    'password',
    ['echo '],
    /echo ["']?(?:([^\s"'|]{4,200})["']? ?\| ?(?:sudo -S|[^\n|]{0,120}--password-stdin)|[\w.-]{1,60}:([^\s"'|]{1,200})["']? ?\| ?(?:sudo )?chpasswd)/dy,
  ),
  framed(
    'password',
    ['identified ', 'password '],
    /(?:identified (?:with \w{1,40} )?by|password for \S{1,200} =|password(?<=(?:with|encrypted|login|(?:user|role) \S{1,64}) password)) '([^'\n]+)'/diy,
  ),
  framed(
    'password',
    ['.login(', '.authenticate('],
    /\.\w+\(["'][^"'\n]{1,100}["'], ?(?!.password["'])["']([^"'\n]{1,200})["']\)/dy,
  ),
  framed(
    'password',
    ['getConnection('],
    /getConnection\((?:(?:"[^"\n]{0,400}"|[\w.]{1,60}),\s{0,40}){2}"(?!password")([^"\n]{1,200})"\)/dy,
  ),
  framed(
    'key',
    ['jwt.'],
    /jwt\.(?:sign|verify|encode|decode)\((?:\{[^{}]{0,400}\}|[\w.]{1,60}),\s{0,40}["']([^"'\n]{8,200})["']/dy,
  ),
  onMatch(['("', "('"], NAMED_ARGUMENT, (match, report) => {
    const [name = '', value = ''] = match.slice(1).filter(Boolean)
    const kind = kindOfName(name)
    if (kind && isLiteralSecret(kind, value)) report({ kind, value }, match.index + match[0].length - value.length - 2)
  }),
]
