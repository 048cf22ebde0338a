// The health check passes what DSH itself wrote, and fails on each kind of harm.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { allOf, remove } from '../corpus/edits.ts'
import { bytesOf } from '../corpus/storage.ts'
import { faultsOf, judge } from '../judge/judge.ts'
import type { Dsh } from './dsh.ts'
import { expect, test } from './fixtures.ts'
import { expectHealthy } from './health.ts'
import { storedLog } from './stored-log.ts'

const READ_A_NOTE = [
  'user: Read the note',
  'call: read',
  expect.stringContaining('the kettle is on'),
  'assistant: It is on.',
]

async function readANote(dsh: Dsh) {
  writeFileSync(join(dsh.workspace, 'note.txt'), 'the kettle is on\n')
  const id = await dsh.createSession()
  await dsh.prompt(id, 'Read the note', { tools: [['read', { file_path: 'note.txt' }]] }, { text: 'It is on.' })
  return id
}

function editLog(dsh: Dsh, id: string, edit) {
  writeFileSync(dsh.logPath(id), bytesOf(edit(storedLog(dsh, id))))
}

test.describe('with the plugin', () => {
  test.use({ withPlugin: true })

  test("DSH's own sessions are healthy", async ({ dsh }) => {
    const [withTools, failed] = [await readANote(dsh), await dsh.createSession()]
    await dsh.prompt(failed, 'Fail', { status: 400 })
    await expectHealthy(dsh, { [withTools]: READ_A_NOTE, [failed]: ['user: Fail'] })
    expect(dsh.hasPlugin).toBe(false)
  })
})

test('a wrong conversation, an unanswered call and a repeated message id are not', async ({ dsh }) => {
  const [shifted, unanswered, repeated] = [await readANote(dsh), await readANote(dsh), await readANote(dsh)]
  await dsh.stop()
  // Every seq and every reference changes here, and no harm is done.
  editLog(dsh, shifted, (log) => remove(log, log.events[0]))
  editLog(dsh, unanswered, (log) => remove(log, ...allOf(log, 'tool/result')))
  editLog(dsh, repeated, (log) => {
    const [first, last] = allOf(log, 'assistant/message')
    last.data.message.id = first.data.message.id
    return log
  })
  expect(faultsOf(await judge(dsh.logPath(shifted)))).toEqual([])
  await dsh.start()

  await expect(expectHealthy(dsh, { [shifted]: READ_A_NOTE.slice(1) })).rejects.toThrow('what the model sees')
  await expect(expectHealthy(dsh, { [unanswered]: READ_A_NOTE })).rejects.toThrow('unresolved tool call')
  await expect(expectHealthy(dsh, { [repeated]: READ_A_NOTE })).rejects.toThrow('the judge takes')
})
