// A value that looks random is masked whatever its name, unless it is of a kind that is known to be harmless.
import { charsOf, matchAt, nextRun, type Rule, type Scene } from '../rule.ts'
import { around, isNameInCode } from '../values.ts'
import { isWord, looksRandom } from '../words.ts'

const HEX = /(?<![A-Za-z\d])(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?:0x(?=\w{17}))?[\da-f]{16,})(?![A-Za-z\d])/gi
/** The further lines of Base64 that was wrapped. */
const WRAPPED = /(?:(?<=[\w+/-]{60})\r?\n[ \t]{0,40}(?:[\w+/-]{60,}=*|[A-Za-z\d+/]+=*(?=["']?\r?$)))+/my

const SPEAKS_OF_SECRET = /secret|token|passw|api.?(?:key|hash)|auth(?!or)|salt|sign|hmac|login|密[码钥]/i
const NAMES_HASH =
  /(?:(?:sha-?\d*|md5|blake\w*|hash(?:es)?|digest|check|integrity|etag|fingerprint|thumbprint|\b[hz][1h])(?:sums?)?(?:\W{1,8}|_)(?:(?:is|of|was) ){0,2}|(?:哈希|校验[和值]?)\W{0,4}|"mappings": ?"\S*|\bssh-(?:rsa|ed25519) |nistp\d+ |\/nix\/store\/|\/var\/folders\/\w\w\/)$/i
const NAMES_COMMIT_OR_RECORD =
  /(?:\bgit [^|;&"']* |(?:commit|rev(?:ision|ert)?|\bref(?:erence)?|head|tree|parent|blob|merge|oid|index|branch|checkout|cherry.pick|fixed in|^from|container|image|layer|overlay2|(?:request|trace|span|correlation|agent|job|build).?id|subagent|session(?=[- ]))(?:s|ed|_?id)?\W{1,8}(?:[a-z]{1,8} ){0,3}|提交\W{0,4}|[\da-f]{7}\.{2,3}|[\da-f]{40} |\w[@#]|\/[\da-f]{2}\/|github[\w.]*\/\S+\/|\.dsh\/\S*)$/i
const PRINTS_HASHES =
  /\bgit (?:-C \S+ )?(?:rev-|log|ls-|show-ref|merge-base|hash-|submodule|for-each)|sum\b|\bmd5\b|\b(?:docker|podman) (?:run|create|ps|images)/
const AFTER_HASH = /^(?: [ *]\S|\t\S|\s+refs\/)/
const BUNDLED_FILE = /^\.(?:[cm]?js|css|map|png|jpe?g|gif|svg|webp|woff2?|pack|idx|go|h)\b/
/** A lockfile's integrity, the id of a model's call, and the first bytes of pictures, fonts and sounds in Base64. */
const HARMLESS_START =
  /^(?:sha\d{1,3}-|(?:call|toolu|chatcmpl|msg|req)[_-]|iVBOR|\/9j\/|R0lGOD|UklGR|AAABAA|d09G|AAEAAA|T2dnU|SUQz|AGFzbQ|PHN2Z)/
/** Most long words are of this kind, and need no closer look. */
const PLAIN_NAME =
  /^(?=.{12,60}$)[_/-]*(?:[a-z]{1,11}(?:[A-Z][a-z]{2,11})+|[a-z]{2,11}(?:[_/-]+[a-z]{1,11}){1,2}|[A-Z]{1,11}(?:_+[A-Z]{1,11})+|[a-z]{2,11}_[a-z\d]{1,8})$/
/** Embedded media, what is public by its nature, and a number's fraction in hex. */
const HARMLESS_LEAD =
  /data:(?:image|audio|video|font)\/[\w.+;=-]+,$|(?:CERTIFICATE|PUBLIC KEY|SIGNATURE)-----\s*$|\b0x\w?\.$|<DigestValue>$/

function isHarmless(value: string, text: string, at: number, end: number, { origin }: Scene) {
  const { before, after } = around(text, at, end)
  const isHex = /^[\da-f-]+$/i.test(value)
  // A name that a bundler made, or the short hash of a type's schema.
  if (isHex && value.length === 16 && /\$$|"(?:[A-Z]\w*::){2}[A-Z]\w*": "$/.test(before)) return true
  if (SPEAKS_OF_SECRET.test(before.slice(-30))) return false
  if (NAMES_HASH.test(before) || BUNDLED_FILE.test(after)) return true
  if (!isHex) return false
  if (NAMES_COMMIT_OR_RECORD.test(before)) return true
  const isListed = AFTER_HASH.test(after) || (value.length === 40 && /^ \S/.test(after))
  return /^[\s*|^+-]*$/.test(before) && (isListed || (PRINTS_HASHES.test(origin) && !SPEAKS_OF_SECRET.test(origin)))
}

function hexesIn(name: string) {
  const isVaried = (hex: string) =>
    new Set(hex).size >= 7 && /[a-f]/i.test(hex) && !/^\d+e\d{0,3}$|0123456789|9876543210/.test(hex)
  return Array.from(name.matchAll(HEX)).filter(([hex]) => isVaried(hex))
}

/** The random stretches of a run. Its slashes are either digits of Base64, or part the names of a path. */
function stretchesOf(run: string, isName: boolean): [value: string, offset: number][] {
  const isPath =
    /^(?:com|cn|io|org)\/|[_-]|^\/[a-z]{3}\/|[\da-f]{16}/.test(run) || isWord(/^\/?([a-z]{3,})\//.exec(run)?.[1] ?? '')
  if (!isPath && run.includes('/') && looksRandom(run)) return [[run, 0]]
  return Array.from(run.matchAll(/[^/]{12,}/g)).flatMap(({ 0: name, index }): [string, number][] => {
    const hexes = hexesIn(name)
    const rest = name.replace(HEX, '').replace(/^0x[\da-f]+U?L*$/i, '')
    if (/[\da-f]{32}/.test(rest) ? hexesIn(rest.replace(/[g-z]/gi, ' ')).length : looksRandom(rest, isName))
      return [[name, index]]
    // A provider's prefix goes with its key. A word says what the value is.
    const isOneValue =
      hexes.length > 0 && rest.length < 24 && !rest.split(/[_-]/).some((word) => word.length > 3 && isWord(word))
    return isOneValue ? [[name, index]] : hexes.map((hex) => [hex[0], index + hex.index])
  })
}

const IN_RUN = charsOf(/[\w+/=-]/)

export const RANDOM: Rule = {
  name: 'random-value',
  pattern: /[\w+/-]{10,}(?:==?(?![\w$]|["']\w))?/g,
  skip: (text, from) => nextRun(text, from, IN_RUN, 12),
  read({ 0: word, index, input }, scene) {
    // A flag such as `-p` may touch its value.
    const start = index + (/^-[a-zA-Z](?!-)/.test(word) ? 2 : 0)
    const run = input.slice(start, index + word.length)
    if (run.length < 12 || PLAIN_NAME.test(run)) return
    const more = run.length >= 60 && looksRandom(run) ? (matchAt(WRAPPED, input, index + word.length)?.[0] ?? '') : ''
    const end = index + word.length + more.length
    if (HARMLESS_START.test(run) || HARMLESS_LEAD.test(input.slice(Math.max(0, start - 60), start))) return end
    const isName = /^[A-Za-z_]\w*$/.test(run) && isNameInCode(input, start, end)
    if (isName && (run.length < 16 || input[start - 1] === '.' || input[end] === '(')) return end
    const isWhole = more !== '' || (run.endsWith('=') && run.length % 4 === 0 && looksRandom(run))
    for (const [value, offset] of isWhole ? [[run + more, 0] as const] : stretchesOf(run, isName)) {
      const at = start + offset
      if (isHarmless(value, input, at, at + value.length, scene)) scene.spare(value)
      else scene.report({ kind: 'random', value, isSure: false, parts: more ? value.split(/\s+/) : undefined }, at)
    }
    return end
  },
  hits: [
    'client = Client("«Zk8qLw3Vn7Rt2Yx9Bc4M»")',
    'webhook: «9f3a7c1e5b8d2046ac13e57b90df2468»',
    '就用«q7w2kx9d4mzt81vbn3ys»这个',
    'https://push.test/send/«7c9e6679-7425-40de-944b-e07fc1f90ae7»?title=done',
    'smtp: «wJalrXUtnFEMI/K7MDENG/bPxRfiCYzEq9Zk8qLw==»',
    'accounts: ["«0x9f3a7c1e5b8d2046ac13e57b90df24689f3a7c1e5b8d2046ac13e57b90df2468»"]',
  ],
  misses: [
    'commit 3f9a1c7e5b2d4086a1b2c3d4e5f607183f9a1c7e\nRevert 3f9a1c7e5b2d4086a1b2c3d4e5f607183f9a1c7e too',
    '9f3a7c1e5b8d2046ac13e57b90df2468  dist/app.js',
    '"AWS::S3::Bucket": "9f3a7c1e5b8d2046",',
    '"integrity": "sha512-vaiQQiu95UeON0WZFtiTrWfZmIiUd2rhrhMCBeEzwq3oTVzHCX8naGCqv/smSspE9kH2sN+E8lZyV0JZjqSzGw=="',
    'golang.org/x/text v0.14.0 h1:ScX5w1eTa3QqT8oi6+ziP7dTV1S2+ALU0bI+0zXKWiQ=',
    'It is in session-5b1c9e7a-20d4-4f6e-9a31-7c0e8d2f4b65, after call_00_fkbBRJsUrGKd1pWVc4Gn8233.',
    '<img src="data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJ">',
    'useOauth2ClientSettingsPanel(XMLHttpRequest, 0x9e3779b97f4a7c15, "claude-3-5-sonnet-20241022")',
  ],
}
