// Keys and tokens that their own shape or their header gives away. The list of providers is secretlint's.
import { isCommon } from '../words.ts'
import { charsOf, firstGroup, groupIs, nextRun, type Rule } from '../rule.ts'

export const PROVIDER_KEY: Rule = {
  name: 'provider-key',
  cues: ['sk-', 'AKIA', 'LTAI', 'AKID', 'AKLT', 'AIza'],
  pattern:
    /(sk-[\da-f]{32}(?![\w-])|(?<![A-Za-z])(?:sk-(?=[\w-]{0,200}[\dA-Z]|[a-z]{20})[\w-]{16,}|AIza[\w-]{30,}|(?:AKIA|LTAI|AKID|AKLT)[A-Za-z\d]{12,}))/dy,
  read: groupIs('key'),
  hits: ['密钥是«sk-3f9a1c7e5b2d4086a1b2c3d4e5f60718»。'],
  misses: ['the task-runner-configuration-file-2'],
}

export const SIGNED: Rule = {
  name: 'signed-token',
  cues: ['eyJ', '$1$', '$2a$', '$2b$', '$2y$', '$5$', '$6$', '$y$', '$apr1$', '$argon2'],
  // A web token, or a hash from which a password can be guessed.
  pattern: /((?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w.-]*[\w-]|\$\w{1,9}\$[\w./+=,$]{0,80}[\w./+]{22,200})/dy,
  read: groupIs('token'),
  hits: [
    'jwt «eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0NSJ9.dBjftJeZ4CVPmB92K27u» end',
    'bob:«$apr1$x7Kq$Zk8qLw3Vn7Rt2Yx9Bc4M.a»',
  ],
  misses: ['echo $1$2'],
}

export const AUTHORIZATION: Rule = {
  name: 'authorization',
  cues: ['authorization', 'bearer'],
  pattern:
    /(?:authorization["'\]]{0,2}[ \t]{0,9}[:=,][ \t]{0,9}["'`]?(?:bearer|basic|token|bot|apikey|key|negotiate|ntlm)[ \t]+(?!tokens?\b)|authorization: (?=[a-z]{20})|bearer[ \t]+(?=[\w.~+/-]{0,200}\d)(?=\S{8}))([^\s"'`\\,;]+)/diy,
  read: groupIs('token'),
  hits: ["curl -H 'Authorization: Bearer «opaquetokenvalue»' a.test"],
  misses: ['Authorization: Bearer <token>', 'Use a Bearer token.'],
}

export const COOKIE: Rule = {
  name: 'cookie',
  cues: ['cookie'],
  pattern:
    /cookies?["'\]]{0,2}(?: ?[:=]|(?<=["']),|(?<=--cookie) ) {0,9}\[?["'`]?(?=[\w.-]{1,100}=)(?:="|[^\n"'`]){8,8000}/iy,
  read({ 0: header, index }, { report }) {
    const values = header.matchAll(/(?<!; ?(?:domain|path|expires|max-age|samesite))="?([^\s;\\${}]{8,})/gi)
    for (const { 0: pair, 1: value = '', index: at } of values)
      if (!isCommon(value)) report({ kind: 'token', value, isSure: true }, index + at + pair.length - value.length)
  },
  hits: ['Cookie: theme=dark; remember=«u4821.k93»'],
  misses: ['Set-Cookie: theme=standard; Domain=example1.test'],
}

const IN_PHRASE = charsOf(/[a-z ]/)
const SHORTEST_PHRASE = 12 * 4

export const SEED_PHRASE: Rule = {
  name: 'seed-phrase',
  // Twelve words or more, and none of those that a sentence cannot do without.
  pattern: /(?:^|["'`=]|: )((?:[a-z]{3,8} ){11,23}[a-z]{3,8})(?=["'`]|\r?$)/dgm,
  applies: (text) => nextRun(text, 0, IN_PHRASE, SHORTEST_PHRASE) < text.length,
  read(match, scene) {
    const [phrase] = firstGroup(match)
    const ofSentence = /\b(?:the|and|for|with|are|not|was|from|has|its|but|int|let|var|\w+[^e]ed|\w+[^siua]s)\b/
    if (!ofSentence.test(phrase) && phrase.split(' ').length !== 13) groupIs('key', false)(match, scene)
  },
  hits: ['fromPhrase("«legal winner thank year wave sausage worth useful legal winner thank yellow»")'],
  misses: ['"then the test will run again and again until all the cases pass"'],
}

export const KEY_BYTES: Rule = {
  name: 'key-as-bytes',
  cues: ['key', 'secret', 'seed', ...Array.from('123456789', (digit) => `[${digit}`)],
  // After a name for it, or alone on its line, as a wallet stores its key.
  pattern:
    /(?:key|secret|seed)(?![a-z]).{0,40}?[[{(]\s{0,40}((?:(?:0x[\da-f]{2}|\d{1,3}),\s{0,40}){15,63}(?:0x[\da-f]{2}|\d{1,3})),?\s{0,40}[\]})]|^\[((?:\d{1,3}, ?){63}\d{1,3})\]/dimy,
  read(match, scene) {
    const bytes = firstGroup(match)[0].split(',').map(Number)
    if (bytes.length % 8 === 0 && bytes.filter((byte) => byte > 127).length > 2) groupIs('key', false)(match, scene)
  },
  hits: ['APPKEY[16] = { «52, 126, 61, 213, 87, 236, 100, 127, 85, 156, 92, 7, 71, 229, 149, 69» };'],
  misses: ['keys = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]'],
}
