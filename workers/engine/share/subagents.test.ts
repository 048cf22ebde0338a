import { describe, expect, test } from 'vitest'
import { conversation } from '../../../e2e/app/conversation.ts'
import { atVersion } from '../../../e2e/support/corpus/log.ts'
import { openAt } from '../edits/edits.fixture.ts'
import { blobOf, everythingIn, share } from './share.fixture.ts'

describe.each([0, 4])('edits that are staged on a v%i log', (version) => {
  const main = conversation('Main', [
    ['Hello', { says: 'Hi' }],
    ['Go', { says: 'Asking', calls: [['subagent', { prompt: 'Study bluebird' }, 'It is done']] }, { says: 'Over' }],
  ])
  const child = conversation('Child', [['Study bluebird', { says: 'It is done, with redwing' }]])
  const createdAt = main.events.find(({ type }) => type === 'tool/call').time
  Object.assign(child.header, { origin: 'subagent', parentSession: main.header.id, delegationDepth: 1, createdAt })

  const shareWith = (batch, subagent = child) =>
    share(
      atVersion(main, version),
      { format: 'zip' },
      {
        subagents: [{ file: blobOf(atVersion(subagent, version)) }],
        staged: { edits: [], scrubs: [], drafts: [], ...batch },
      },
    )

  test('leave out the subagent of a call that was excluded or reworded', async () => {
    const log = await openAt(main, version)
    const call = log.cards.find(({ kind }) => kind === 'tool')
    for (const edit of [log.exclude(call), await log.edit(call, { arguments: '{}' })])
      expect(await everythingIn(await shareWith({ edits: [edit] }))).not.toContain('bluebird')
  })

  test('keep any other subagent, and carry a find and replace into it', async () => {
    const log = await openAt(main, version)
    const edits = [await log.edit(log.cards[0], { texts: ['Good day'] })]
    const scrubs = [{ find: 'redwing', replacement: 'help', matchCase: true, spared: [] }]
    const all = await everythingIn(await shareWith({ edits, scrubs }))
    expect(all).toContain('It is done, with help')
    expect(all).not.toMatch(/redwing|Hello/)
  })

  test('leave out what a subagent inherited', async () => {
    const log = await openAt(main, version)
    const fork = conversation('Fork', [
      ['Hello', { says: 'Hi' }],
      ['Study bluebird', { says: 'It is done' }],
    ])
    const seedLength = fork.events.findIndex(({ type }) => type === 'turn/end') + 1
    fork.header = { ...child.header, seedLength }
    expect(await everythingIn(await shareWith({ edits: [log.exclude(log.cards[0])] }, fork))).not.toContain('Hello')
  })
})

test('a subagent keeps no later turn that a left-out turn asked for', async () => {
  const main = conversation('Main', [
    ['Go', { calls: [['subagent', { prompt: 'Study it' }, 'Started']] }],
    ['More', { calls: [['send_message', { message: 'Now bluebird' }, 'Sent']] }],
  ])
  const child = conversation('Child', [
    ['Study it', { says: 'Studied' }],
    ['Now bluebird', { says: 'Done' }],
  ])
  const times = main.events.filter(({ type }) => type === 'tool/call').map(({ time }) => time)
  Object.assign(child.header, { origin: 'subagent', parentSession: main.header.id, createdAt: times[0] })
  const firstEnd = child.events.findIndex(({ type }) => type === 'turn/end')
  for (const event of child.events) event.time = times[Number(event.seq > firstEnd)]
  const sharedWithout = async (leftOutTurns: number[]) =>
    everythingIn(await share(main, { format: 'zip', leftOutTurns }, { subagents: [{ file: blobOf(child) }] }))
  expect(await sharedWithout([])).toContain('"Done"')
  const shortened = await sharedWithout([2])
  expect(shortened).toContain('Studied')
  expect(shortened).not.toContain('bluebird')
})
