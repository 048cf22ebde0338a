import { describe, expect, test } from 'vitest'
import { text } from '../../../e2e/support/corpus/content.ts'
import { atVersion } from '../../../e2e/support/corpus/log.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { newSession } from '../../../e2e/support/corpus/writer.ts'
import { everythingIn, imported, judged, share } from './share.fixture.ts'

const NOTE = 'Log in with DB_PASSWORD=swordfish77 first'
const dataOf = (writer, type: string) => writer.events.find((event) => event.type === type).data

/** Each puts the note in one kind of record, and nowhere else. */
const RECORDS = {
  'a to-do': (writer) =>
    writer.turn({ during: () => writer.add('todo/write', { todos: [{ content: NOTE, status: 'pending' }] }) }),
  "a turn's error": (writer) => {
    dataOf(writer, 'turn/end').reason = { kind: 'error', error: { message: NOTE, code: 'AUTH' } }
  },
  "a request header's system prompt": (writer) => {
    dataOf(writer, 'request/header').header.system = NOTE
  },
  "a request header's tools": (writer) => {
    dataOf(writer, 'request/header').header.tools[0].description = NOTE
  },
  'a compaction summary': (writer) => {
    writer.turn().compact()
    dataOf(writer, 'compaction/summary').summary = [text(NOTE)]
    writer.events.findLast(({ type }) => type === 'user/message').data.content = [text(NOTE)]
  },
}

describe.each([0, 4])('format v%i', (version) => {
  test.each(Object.entries(RECORDS))('a secret in %s is masked', async (_, plant) => {
    const writer = newSession(makeRng('records')).turn()
    plant(writer)
    const log = atVersion(writer, version)
    expect(await everythingIn(await share(log, { format: 'md' }))).not.toContain('swordfish77')
    for (const format of ['html', 'zip']) {
      const shared = await share(log, { format })
      const all = await everythingIn(shared)
      expect(all).not.toContain('swordfish77')
      expect(all).toContain('Log in with DB_PASSWORD=[masked-password-1] first')
      await judged(await imported(shared))
    }
  })
})
