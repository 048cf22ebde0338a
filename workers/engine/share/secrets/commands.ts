// Passwords that commands take in their own ways, and that calls in code take as arguments.
import { kindOfName } from './names.ts'
import { framed, onMatch, type Rule } from './rules.ts'
import { isLiteralSecret } from './values.ts'

const ARGUMENT = String.raw`(?:"([^"\n]{1,200})"|'([^'\n]{1,200})'|([^\s"'\x60|;<>-][^\s"'\x60]{0,200}))`
const OPTIONS = String.raw`[^\n|;&]{0,200}?`

/** `before` is what stands between one of the commands and the password. */
const command = (names: string[], before: string) =>
  framed('password', names, new RegExp(String.raw`(?<![a-z])(?:${names.join('|')})${before}${ARGUMENT}`, 'dy'))

/** `setPassword("…")`, `put("password", "…")`, and a test that fills in a form. */
const NAMED_ARGUMENT =
  /\((?:(?<=(?:\b(?:set|with)(?=[A-Z])|\.(?=[a-z]*(?:[Pp]assword|[Ss]ecret|[Aa]piKey)\())(\w{3,40})\()|(?<=\b(?:put|set\w{0,12}|option|append|add\w{0,8}|fill|type)\()["']#?([\w.-]{3,60})["'], ?|["']#?([\w -]{3,40})["']\)\.(?:fill|type|send_?[Kk]eys)\()(?:"([^"\n]{1,400})"|'([^'\n]{1,400})')\)/y

export const COMMANDS: Rule[] = [
  command(['sshpass'], ' -p ?'),
  command(['mysql', 'mariadb'], String.raw`${OPTIONS} -p(?!\d+:\d)`),
  command(['redis-cli'], `${OPTIONS} -a `),
  command(['docker login', 'az login', 'oc login', 'mongo'], String.raw`${OPTIONS} -p (?!\d+:\d|\d{4,5}\b)`),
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
    /(?:identified (?:with \w{1,40} )?by|password(?<=(?:with|encrypted|login|(?:user|role) \S{1,64}) password)) '([^'\n]+)'/diy,
  ),
  framed(
    'password',
    ['.login(', '.authenticate('],
    /\.\w+\(["'][^"'\n]{1,100}["'], ?(?!.password["'])["']([^"'\n]{1,200})["']\)/dy,
  ),
  onMatch(['("', "('"], NAMED_ARGUMENT, (match, report) => {
    const [name = '', value = ''] = match.slice(1).filter(Boolean)
    const kind = kindOfName(name)
    if (kind && isLiteralSecret(kind, value)) report({ kind, value }, match.index + match[0].length - value.length - 2)
  }),
]
