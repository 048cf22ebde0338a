// Lost turns come back from a session's older files and from a fork's parent.
import { describe, expect, test } from 'vitest'
import { conversation } from '../../../e2e/app/conversation.ts'
import { allOf, renumber } from '../../../e2e/support/corpus/edits.ts'
import { countThroughTurn, grow } from '../../../e2e/support/corpus/log.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { bytesOf } from '../../../e2e/support/corpus/storage.ts'
import { repairLog } from '../index.ts'
import { blobOf, judged, textOfLog, valueOf } from '../share/share.fixture.ts'
import { relativesOf } from './relatives.ts'
import { checkFolder } from './check.ts'
import { memoryFolder, placeOf, session } from './folder.fixture.ts'
import { repairRow } from './repair.ts'

/** A lost system prompt is not brought back: DSH writes its own with the next request. */
const contextOf = async (written) =>
  (await judged(written)).context.flatMap(({ role, text }) => (role === 'system' ? [] : { role, text }))

describe.each([
  [0, 4],
  [0, 2],
  [2, 3],
  [3, 4],
  [0, 0],
])('an intact v%i copy fills in a v%i log', (older, newer) => {
  const scripts = { plain: (writer) => writer.turn(), 'compacted later': (writer) => writer.turn().compact().turn() }
  const losses = {
    'its first turns': (log) => [0, countThroughTurn(log.events, 2)],
    'its start, into a turn': (log) => [0, log.events.findLast(({ type }) => type === 'tool/result').seq],
    'a stretch in the middle': (log) => [
      log.events.find(({ type }) => type === 'tool/call').seq,
      countThroughTurn(log.events, 2) + 1,
    ],
  }
  async function recovered(old, log, [from, to]) {
    const folder = memoryFolder({
      [placeOf(old) + (older === newer ? '.bak' : '')]: bytesOf(old),
      [placeOf(log)]: bytesOf({ ...log, events: log.events.toSpliced(from, to - from) }),
    })
    const { rows } = await checkFolder(folder)
    expect(rows).toMatchObject([{ path: placeOf(log), health: 'damaged', donor: { isParent: false } }])
    const written = valueOf(await repairRow(folder, rows[0]))
    expect(await contextOf(written)).toEqual(await contextOf(valueOf(await repairLog(blobOf(log)))))
    const text = await textOfLog(written.file)
    for (const marker of Object.keys(log.texts)) expect(text).toContain(marker)
  }

  test.each(Object.keys(losses).flatMap((loss) => Object.keys(scripts).map((script) => [loss, script])))(
    'that lost %s (%s)',
    async (loss, script) => {
      const log = grow(session('refill', newer), makeRng('more'), scripts[script])
      await recovered(session('refill', older), log, losses[loss](log))
    },
  )

  test('that lost its end, which the file alone does not show', async () => {
    const log = session('refill', newer)
    await recovered(session('refill', older), log, [countThroughTurn(log.events, 1), Infinity])
  })

  test('that lost all which an early compaction hid', async () => {
    const [old, log] = [older, newer].map((version) =>
      grow(session('refill', version), makeRng('more'), (writer) => writer.compact().turn()),
    )
    await recovered(old, log, [0, countThroughTurn(log.events, 2)])
  })
})

test('a healthy upgrade is healthy, and a destroyed one comes back from the generation before', async () => {
  const [old, log] = [session('upgrade'), grow(session('upgrade', 4), makeRng('on'), (writer) => writer.turn())]
  const folder = memoryFolder({ [placeOf(old)]: bytesOf(old), [placeOf(log)]: bytesOf(log) })
  expect((await checkFolder(folder)).rows).toMatchObject([{ path: placeOf(log), health: 'healthy' }])
  folder.files.set(placeOf(log), new Blob([Buffer.alloc(99)]))
  const { rows } = await checkFolder(folder)
  expect(await contextOf(valueOf(await repairRow(folder, rows[0])))).toEqual(
    await contextOf(valueOf(await repairLog(blobOf(old)))),
  )
})

test('a fork gets its start from its parent, and none of what the parent did later', async () => {
  const parent = session('parent')
  const fork = grow(parent, makeRng('fork'), (writer) => writer.turn(), 2)
  Object.assign(fork.header, {
    id: 'session-fork',
    parentSession: parent.header.id,
    seedLength: countThroughTurn(fork.events, 2),
  })
  const cut = { ...fork, events: fork.events.slice(countThroughTurn(fork.events, 1)) }
  const folder = memoryFolder({ [placeOf(parent)]: bytesOf(parent), [placeOf(fork)]: bytesOf(cut) })
  const { rows } = await checkFolder(folder)
  expect(await contextOf(valueOf(await repairRow(folder, rows[0])))).toEqual(
    await contextOf(valueOf(await repairLog(blobOf(fork)))),
  )
})

describe('a fork that lost all it inherited', () => {
  const exchanges = (...prompts: string[]) => prompts.map((prompt) => [prompt, { says: 'Yes' }])

  /** It began with the parent's first turn, went on with two of its own, and has lost the first `lostTurns`. */
  async function promptsAfterRepair(id: string, lostTurns: number) {
    const parent = conversation('Jars', exchanges('One', 'Abandoned'))
    const fork = conversation('Jars', exchanges('One', 'Retried', 'Three'))
    const seedLength = countThroughTurn(fork.events, 1)
    const createdAt = parent.events.at(-1).time + 1000
    Object.assign(fork.header, { id, parentSession: parent.header.id, seedLength, createdAt })
    const own = fork.events.slice(seedLength)
    const header = { ...allOf(fork, 'request/header')[0] }
    header.data = { ...header.data, reason: 'resume' }
    own.splice(own.findIndex(({ type }) => type === 'user/message') + 1, 0, header)
    for (const event of own) event.time = createdAt + 1
    const whole = JSON.parse(JSON.stringify(renumber([...fork.events.slice(0, seedLength), ...own])))
    const kept = whole.slice(countThroughTurn(whole, lostTurns))
    for (const { data } of kept)
      for (const message of [data, data.message, ...(data.inserted ?? [])]) if (message?.id) message.id += '-own'
    const copies = [{ name: 'parent', file: blobOf(parent) }]
    const context = await contextOf(valueOf(await repairLog(blobOf({ ...fork, events: kept }), { copies })))
    return context.filter(({ role }) => role === 'user').map(({ text }) => text)
  }

  test('gets it from its parent', async () => {
    expect(await promptsAfterRepair('session-fork', 1)).toEqual(['One', 'Retried', 'Three'])
  })

  test('does not get the abandoned attempt in place of a lost retry', async () => {
    expect(await promptsAfterRepair('session-fork', 2)).toEqual(['Three'])
  })

  test('does not get back what the user may have edited out', async () => {
    expect(await promptsAfterRepair('session-edited-1', 1)).toEqual(['Retried', 'Three'])
  })

  test('is still known as edited after a repair', async () => {
    const log = conversation('Jars', exchanges('One'))
    log.header.id = 'session-edited-1'
    expect(valueOf(await repairLog(blobOf(log))).header.id).toMatch(/^session-edited-repaired-/)
  })

  test.for([
    ['retry', 1],
    ['edit', 0],
  ])('with a recorded attempt of kind %s, has %i parent to draw on', async ([kind, count]) => {
    const [parent, fork] = [conversation('Jars', exchanges('One')), conversation('Jars', exchanges('One'))]
    Object.assign(fork.header, { id: 'session-fork', parentSession: parent.header.id })
    const folder = memoryFolder({
      [placeOf(parent)]: bytesOf(parent),
      [placeOf(fork)]: bytesOf(fork),
      '../message-forge/attempts/session-fork.json': JSON.stringify({ version: 1, kind, createdAt: 1 }),
    })
    expect(await relativesOf(folder, placeOf(fork))).toHaveLength(count)
  })
})
