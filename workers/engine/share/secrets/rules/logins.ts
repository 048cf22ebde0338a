// Passwords at their fixed place in a known command or in an address.
import { firstGroup, groupIs, type Rule } from '../rule.ts'
import { isTerm } from '../values.ts'
import { isWord } from '../words.ts'

const ARGUMENT = String.raw`(?:"([^"\n]{1,200})"|'([^'\n]{1,200})'|([^\s"'\x60|;<>-][^\s"'\x60]{0,200}))`
/** Other options, also on lines that a backslash continues, and the commas of a command that is written as a list. */
const OPTIONS = String.raw`(?:[^\n|;&]|\\\r?\n){0,200}?[ "']`
const GAP = String.raw`(?:["'],)? `
/** For each command, what stands between it and its password. */
const COMMANDS: [names: string, lead: string][] = [
  ['mysql mariadb', String.raw`${OPTIONS}-p(?!\d+:\d|(?:rint[0f]?|rune|erm|ath)\b)`],
  ['sshpass', ' -p ?'],
  ['login mongo twine rar unrar 7z', String.raw`${OPTIONS}-p${GAP}?(?!\d+:\d|\d{4,5}\b)`],
  ['redis-cli', `${OPTIONS}-a${GAP}`],
  ['sqlcmd ipmitool mosquitto_ unzip zip', String.raw`(?:[ps]ub)?(?= )${OPTIONS}-P(?: |(?![a-z]))`],
  ['snmp', `[a-z]+${OPTIONS}-c `],
  ['ssh-keygen', `${OPTIONS}-N `],
  ['openssl', `${OPTIONS}(?:-k |pass:)`],
  [
    'curl http',
    String.raw`s?(?= )${OPTIONS}(?:-[A-Za-z]{0,6}[uU] ?|-a |--(?:proxy-user|user|auth)[ =])["']?[\w.@-]{1,100}:`,
  ],
  ['smbclient', String.raw`${OPTIONS}-U ?[^\s%]{1,100}%`],
  ['identified', String.raw` (?:with \w{1,40} )?by (?='|[a-z]+\d\w*;)`],
  ['IDENTIFIED', String.raw` (?:WITH \w{1,40} )?BY `],
  ['echo', String.raw` (?:-n )?(?=\S{1,200} ?\| ?(?:sudo -S|[^\n|]{0,120}-stdin))`],
  ['echo', String.raw` ["']?[\w.-]{1,60}:(?=\S{1,200} ?\| ?(?:sudo )?chpasswd)`],
]

export const COMMAND: Rule = {
  name: 'command',
  cues: COMMANDS.flatMap(([names]) => names.split(' ')),
  pattern: new RegExp(
    `(?<![a-z$])(?:${COMMANDS.map(([names, lead]) => `(?:${names.replaceAll(' ', '|')})${lead}`).join('|')})${ARGUMENT}`,
    'dy',
  ),
  read: groupIs('password'),
  hits: ['mysql -uroot -p«123456» shop', 'curl -su bob:«swordfish» a.test', "echo 'root:«swordfish»' | chpasswd"],
  misses: ['Expand-Archive $zip -Path out', 'docker run --name mysql -p3306:3306', 'find . -name mysql -print'],
}

export const ADDRESS: Rule = {
  name: 'address',
  cues: ['://', '@tcp(', 'jdbc:oracle', 'sqlplus', 'expdp', 'impdp', 'proxy=', ':5432:', ':6432:', ':*:'],
  pattern:
    /:\/\/[^\s:/@"'<>]{0,200}(?:@[\w.-]{1,100})?:(?!\d{1,5}[/?#])(<[^\s<>]{1,100}>|[^\s"<>@]{1,300}(?:@[^\s"<>/@.:]{0,100}\/[^\s"'<>@=,]{1,100}|@[^\s"<>/@]{0,100}){0,4})@[\w[${]|:\/\/(?:(?<!(?:http|ws)s?:\/\/)[\w.-]{0,100}|(?!localhost)[\w-]{1,100}(?=:\d{1,5}[/?#][^\s/@]{1,200}@[a-z][\w-]{0,60}\.)):(\d{1,5}[/?#][^\s"'<>@=]{0,200})@(?!sha256:)\w|@tcp\((?<=\w:([^\s:"']{1,100})@tcp\()|(?:(?:jdbc:oracle:\w+:|(?:sqlplus|..pdp) )\w{1,60}\/|proxy=["']?[\w.-]{1,60}:(?!\/\/))([^\s"'@]{1,200})@|:(?:[56]432|\*):(?:[A-Za-z_*][\w.@-]{0,62}:){2}((?:\\[:\\]|[^\s:\\"']){3,200})(?![^\s"'\\])/diy,
  read(match, scene) {
    const [value, at] = firstGroup(match)
    const isNoVariable =
      /^\$[a-z]{4,}$/.test(value) && !/pass|pw/.test(value) && !isWord(value.slice(1)) && !isTerm(value)
    if (isNoVariable) scene.report({ kind: 'password', value, isSure: false }, at)
    else groupIs('password')(match, scene)
  },
  hits: ['amqp://app:«p@ss/word»@mq.test/app', 'root:«root»@tcp(db)/shop', 'db:5432:app:me:«swordfish»'],
  misses: ['mysql://root@localhost/shop', 'postgres://u:$dbpass@h/db', 'http://api:8080/users/bob@corp.test'],
}
