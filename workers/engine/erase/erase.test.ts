import { gunzipSync, gzipSync } from 'node:zlib'
import { beforeAll, describe, expect, test } from 'vitest'
import { atVersion } from '../../../e2e/support/corpus/log.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { bytesOf, fileName, jsonl, rowsOf, zframe } from '../../../e2e/support/corpus/storage.ts'
import { newSession } from '../../../e2e/support/corpus/writer.ts'
import { faultsOf, judgeBytes, readEvents } from '../../../e2e/support/judge/judge.ts'
import { startEngine } from '../container/zstd.ts'
import { Eraser, problemWith } from './eraser.ts'
import { eraseInFile } from './file.ts'
import { secretsInCard, secretsWithin } from './flags.ts'

const KEY = 'sk-live-Zq83hVx0PmT5nLw2Kc7RbY4d'
const blankFor = (value: string) => `${'[removed'.padEnd(value.length - 1, '.')}]`
const mask = (value: string, text: string) => new Eraser(value).mask(text)
const base64 = (text: string) => Buffer.from(text).toString('base64')

async function erased(bytes: Uint8Array, value: string, name: string) {
  const { cleaned, ...found } = await eraseInFile(new Blob([bytes]), new Eraser(value), { name, writes: true })
  return { ...found, bytes: cleaned && Buffer.from(await cleaned.bytes()) }
}

/** The value is in every prompt, and streamed a few characters at a time in every reply and call. */
function sessionWith(value: string, seed = 0) {
  const writer = newSession(makeRng(`erase/${seed}`))
  const [reply, enqueue] = [writer.reply.bind(writer), writer.enqueue.bind(writer)]
  writer.reply = (at, blocks) => {
    for (const block of blocks)
      if (block.arguments) block.arguments = JSON.stringify({ ...JSON.parse(block.arguments), token: value })
      else block.text = `${value} ${block.text}`
    reply(at, blocks)
  }
  writer.enqueue = () => {
    const prompt = enqueue()
    prompt.content[0].text += ` ${value}`
    return prompt
  }
  return writer
    .turn({ calls: [2], retries: 1 })
    .turn({ calls: [1], ptc: true })
    .compact()
    .turn()
}

const deltasOf = (events) =>
  events
    .flatMap(({ data }) => data.stream ?? [data])
    .flatMap(({ chunk, texts, args }) => texts ?? args ?? chunk?.text ?? chunk?.argumentsDelta ?? [])
    .join('')
const withoutDeltas = (events) =>
  JSON.stringify(events, (key, value) =>
    ['texts', 'args'].includes(key) || /-delta$/.test(value?.type) ? undefined : value,
  )

beforeAll(() => startEngine())

describe('a text', () => {
  test('loses every spelling of a value, and keeps its length and all else', () => {
    const rng = makeRng('spellings')
    for (let run = 0; run < 200; run++) {
      const value =
        rng.bytes(rng.int(9, 40)).toString('base64') + rng.pick(['', '"\\x', '&é', ' 密码', '%2']) + rng.hex(2)
      const json = (text: string) => JSON.stringify(text).slice(1, -1)
      const hex = Buffer.from(value).toString('hex')
      for (const form of [value, json(value), json(json(value)), encodeURIComponent(value), hex, hex.toUpperCase()])
        expect(mask(value, `a: ${form}; b`), form).toBe(`a: ${blankFor(form)}; b`)
      const encoded = mask(value, base64(`${'u'.repeat(rng.int(0, 5))}:${value}!`).replace(/.{20}/g, '$&\n'))
      expect(encoded.replace(/\[removed\.*\]|\s/g, '').length, encoded).toBeLessThan(16)
    }
  })

  test('loses what a cut has left, but not another key that begins alike, nor a piece of an address', () => {
    expect(mask(KEY, `${KEY.slice(0, 24)}…`)).toBe(`${blankFor(KEY.slice(0, 24))}…`)
    const other = `${KEY.slice(0, 24)}9999aaaa`
    expect(mask(KEY, other)).toBe(other)
    const host = '@db-7f3k2q9x.internal.example.com:5432/app'
    expect(mask(`postgres://me:Pw8x2kQ${host}`, `postgres://you:other${host}`)).toBe(`postgres://you:other${host}`)
    expect(mask('hunter22', 'hunter22 hunter2')).toBe('[......] hunter2')
    expect(mask('tr0ub4d', 'tr0ub4d tr0ub4dor')).toBe('[.....] tr0ub4dor')
  })

  test('loses a private key between line numbers, and stays JSON if it was', () => {
    const lines = [1, 2].map((seed) => makeRng(seed).bytes(48).toString('base64'))
    const pem = ['-----BEGIN PRIVATE KEY-----', ...lines, '-----END PRIVATE KEY-----']
    const masked = mask(pem.join('\n'), pem.map((line, at) => `${at + 1}: ${line}`).join('\n'))
    expect(masked.split('\n').slice(1, 3)).toEqual(lines.map((line, at) => `${at + 2}: ${blankFor(line)}`))
    expect(JSON.parse(mask('83920174', '{"pin":83920174}'))).toEqual({ pin: '[......]' })
    expect(JSON.parse(mask('nX9k2mQ7pL4z', JSON.stringify({ a: '\nX9k2mQ7pL4z' }))).a).not.toContain('X9k2')
  })

  test('a short or common value is refused', () => {
    const common = [
      '',
      'abc',
      '8080',
      'password',
      'function',
      'hello world',
      'aaaaaaaaaaaa',
      '--------',
      'node_modules',
    ]
    expect(common.filter((value) => problemWith(value) !== 'too-common')).toEqual([])
    expect(
      [KEY, 'hunter22', 'correct horse battery staple', '83920174', '我的密码是一二三四'].filter(problemWith),
    ).toEqual([])
  })

  test('a card is flagged for a key, and not for a hash', () => {
    const text = `API_KEY=${KEY}\ncommit ${makeRng(1).hex(40)}`
    expect(secretsInCard([{ type: 'output', text }]).map(({ value }) => value)).toEqual([KEY])
  })
})

describe.each([KEY, 'tr0ub4dor77'])('what was pasted with %s', (value) => {
  const forms = [
    '"#"',
    '“#”',
    '`#`',
    'X=#',
    "export MY_KEY='#'",
    '"apiKey": "#",',
    'Authorization: Bearer #',
    'Bearer #',
  ]
  test.each(forms)('as %s gives the secret', (form) => expect(secretsWithin(form.replace('#', value))).toEqual([value]))
  test('alone needs no choice', () => expect([value, 'cTlaeDdMbTJYdg=='].flatMap(secretsWithin)).toEqual([]))
})

describe('a file', () => {
  test.each([0, 2, 3, 4])(
    'of format v%i changes in nothing but the value, and DSH loads it',
    async (version) => {
      const before = bytesOf(atVersion(sessionWith(KEY, version), version))
      const { bytes } = await erased(before, KEY, fileName(version))
      expect(faultsOf(await judgeBytes(bytes, fileName(version)))).toEqual([])
      const [old, now] = [readEvents(before), readEvents(bytes)]
      expect(deltasOf(old.events)).toContain(KEY)
      expect(deltasOf(now.events)).toBe(deltasOf(old.events).replaceAll(KEY, blankFor(KEY)))
      expect(withoutDeltas(now)).toBe(withoutDeltas(old).replaceAll(KEY, blankFor(KEY)))
      expect((await erased(bytes, KEY, fileName(version))).copies).toBe(0)
    },
    60_000,
  )

  test('loses a value that only the chunks of an unfinished reply spell, and a row that a kill cut short', async () => {
    const log = atVersion(sessionWith(KEY), 0)
    log.events = log.events.slice(
      0,
      log.events.findIndex(({ data }) => data.chunk?.type === 'block-end'),
    )
    const rows = jsonl(rowsOf(log)).replaceAll(KEY, 'prompted')
    const { bytes } = await erased(Buffer.from(`${rows}{"type":"user/message","data":"${KEY}`), KEY, 'session.jsonl')
    const { events } = readEvents(bytes, false)
    expect([events.length, deltasOf(events)]).toEqual([
      log.events.length,
      deltasOf(log.events).replaceAll(KEY, blankFor(KEY)),
    ])
    expect(bytes.includes(KEY)).toBe(false)
  })

  test('that is damaged keeps every row that can be read', async () => {
    const log = atVersion(sessionWith(KEY), 4)
    const torn = zframe(`{"type":"x","data":{"text":"${KEY}"}}\n`).subarray(0, -6)
    const { bytes } = await erased(Buffer.concat([bytesOf(log), torn]), KEY, 'session.v4.jsonl.zstd.bak')
    expect(readEvents(bytes).events).toHaveLength(log.events.length)
  })

  test('is not written if the value is one of its ids, its folder or its model', async () => {
    const log = atVersion(sessionWith(KEY), 4)
    const messageId = log.events.find(({ type }) => type === 'user/message').data.id
    for (const value of [log.header.id, log.header.cwd, messageId, 'deepseek-v4-flash'])
      expect(await erased(bytesOf(log), value, fileName(4)), value).toMatchObject({
        isStructural: true,
        bytes: undefined,
      })
  })

  test('that is binary, UTF-16 or gzipped loses it too', async () => {
    const value = 'pä密ss-8x2kQ9'
    const around = (middle: Buffer) => Buffer.concat([Buffer.of(0xff, 0xfe, 1), middle, Buffer.of(0x80)])
    const blanked = around(Buffer.from(blankFor(' '.repeat(Buffer.byteLength(value)))))
    expect((await erased(around(Buffer.from(value)), value, 'a.bin')).bytes).toEqual(blanked)
    const wide = await erased(Buffer.from(`\ufeffkey ${KEY}`, 'utf16le'), KEY, 'a.txt')
    expect(wide.bytes.toString('utf16le')).toMatch(/^\ufeffkey [^a-z]+$/)
    const packed = await erased(gzipSync(`key ${KEY}`), KEY, 'a.gz')
    expect(gunzipSync(packed.bytes).toString()).toBe(`key ${blankFor(KEY)}`)
  })
})
