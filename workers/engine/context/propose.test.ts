import { describe, expect, test } from 'vitest'
import { newCodingSession } from '../../../e2e/support/corpus/coding-session.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { bytesOf } from '../../../e2e/support/corpus/storage.ts'
import { editsOf, effectOf, isSafe } from '../api/context.ts'
import { branchReasons, keyOf } from '../api/edits.ts'
import { isCutOf } from '../api/trim.ts'
import { apply, open } from '../edits/edits.fixture.ts'
import { trimPatchOf } from '../edits/trim.ts'
import { proposeCuts } from './cuts.ts'
import { propose, safeSavingOf } from './propose.ts'
import { toolUsesIn } from './tool-use.ts'

const total = ({ summary }) => Object.values(summary.tokens).reduce((sum, tokens) => sum + tokens)

describe.each([1, 2, 3, 4])('a generated session, seed %i', async (seed) => {
  const rng = makeRng(`propose/${seed}`)
  const writer = newCodingSession(rng)
  for (let turn = 0; turn < 8; turn++) writer.work()
  const log = await open(new Blob([bytesOf({ ...writer, version: 4 })]))
  const cuts = await proposeCuts(log.view, log.index)
  const safe = cuts.filter(({ reason }) => isSafe(reason))

  test('the default fits in place, and is what the Host tells the meter', () => {
    expect(safe.length).toBeGreaterThan(10)
    expect(branchReasons({ edits: editsOf(safe), scrubs: [] })).toEqual([])
    expect(safeSavingOf(toolUsesIn(writer))).toBe(effectOf(safe).savedTokens)
  })

  test('any choice of cuts saves what it says, changes nothing else, and gives a sound log', async () => {
    const chosen = cuts.filter(() => rng.int(0, 2))
    const edits = editsOf(chosen)
    const forecast = await log.context.forecast(new Map(edits.map((edit) => [keyOf(edit), edit])))
    const after = await apply(log, { edits })
    expect(after.faults).toEqual([])
    expect(effectOf(chosen)).toEqual({
      savedTokens: total(log) - total(after),
      uncachedTokens: forecast.uncachedTokens,
    })

    const [before, now] = [await log.contents(), await after.contents()]
    const cutCards = new Set(chosen.map(({ card }) => card.index))
    for (const [at, card] of log.cards.entries()) {
      const [was, is] = [before[at], now[at]].map(({ usage, ...content }) => content)
      if (!cutCards.has(card.index)) {
        expect(is).toEqual(was)
        continue
      }
      expect(card).toMatchObject({ kind: 'tool', label: expect.not.stringMatching(/subagent|skill|ask_user/) })
      expect(card.turn).toBeLessThan(writer.turnNumber)
      expect(Object.keys(JSON.parse(is.arguments))).toEqual(Object.keys(JSON.parse(was.arguments)))
      if (is.texts[0] === was.texts[0]) continue
      // Whatever is not the note is the output's own, and the note counts the rest.
      const [, head, count, tail] = /^([^]*?)\n?\[(?:… |This output of )(\d+) characters.*\]\n?([^]*)$/.exec(
        is.texts[0],
      )
      expect(was.texts[0].startsWith(head) && was.texts[0].endsWith(tail)).toBe(true)
      expect(isCutOf(was.texts[0], is.texts[0])).toBe(true)
      if (head) expect(head.length + Number(count) + tail.length).toBe(was.texts[0].length)
      expect(is.texts[0].endsWith('[exit code: 1]')).toBe(was.texts[0].endsWith('[exit code: 1]'))
    }
    // What was cut is not cut again.
    const idOf = ({ edit }) => `${edit.messageId} ${Object.keys(edit.patch)}`
    const again = (await proposeCuts(after.view, after.index)).map(idOf)
    expect(chosen.map(idOf).filter((id) => again.includes(id))).toEqual([])
  })

  test('a card with a staged edit is left to the user', async () => {
    const staged = keyOf(safe[0].card)
    expect((await proposeCuts(log.view, log.index, [staged])).map(({ card }) => keyOf(card))).not.toContain(staged)
  })
})

const long = (word: string) => `${word} and more\n`.repeat(400)
const use = (name: string, fields: object, text = long(JSON.stringify(fields)), more = {}) => ({
  ...{ name, fields, arguments: JSON.stringify(fields), texts: [text], isError: false, meta: {}, isOpen: true },
  ...more,
})
const read = (fields = {}, more = {}) => use('read', { file_path: 'a.ts', ...fields }, undefined, more)
const edit = (more = {}) => use('edit', { file_path: 'a.ts', old_string: 'x', new_string: 'y' }, 'Done.', more)
const bash = (command: string, text?: string) => use('bash', { command }, text)
const reasonsOf = (...uses) => uses.map((one) => propose(uses).find((cut) => cut.use === one)?.reason)

test('a read is outdated by a change that worked, or by a read of all its lines', () => {
  expect(reasonsOf(read(), edit())).toEqual(['outdated', undefined])
  expect(reasonsOf(edit(), read())).toEqual([undefined, 'large'])
  expect(reasonsOf(read(), edit({ isError: true }))).toEqual(['large', undefined])
  expect(reasonsOf(read({ offset: 5, limit: 9 }), read({}, { isOpen: false }))).toEqual(['outdated', undefined])
  expect(reasonsOf(read(), read({ offset: 5 }))).toEqual(['large', 'large'])
  const patch = use('edit', { input: '*** Begin Patch\n*** Update File: a.ts\n@@\n-x\n+y\n*** End Patch' }, 'Done.')
  expect(reasonsOf(read(), patch)).toEqual(['outdated', undefined])
  // The model has moved to another folder, where the same name is another file.
  expect(reasonsOf(read({}, { meta: { path: '/x/a.ts' } }), edit({ meta: { path: '/y/a.ts' } }))[0]).toBe('large')
})

test('the only copy of what cannot be had again is never cut unasked', () => {
  for (const name of [
    'ask_user_question',
    'skill',
    'subagent',
    'subagent_fork',
    'wait_agent',
    'exit_plan_mode',
    'workflow',
  ])
    expect(reasonsOf(use(name, { prompt: long('x') }), use(name, { prompt: long('x') }))).toEqual([
      undefined,
      undefined,
    ])
  expect(reasonsOf(use('run_code', { code: 'return await tools.ask_user_question({})' }))).toEqual([undefined])
  const unsure = [
    use('job_output', { id: 1 }),
    use('mcp__db__query', { sql: 'x' }),
    use('run_code', { code: 'return await tools["my-tool"]({})' }),
    read({ file_path: 'skills/x/SKILL.md' }),
    bash('cat notes && rm notes'),
    bash('curl -X POST example.test'),
    bash('npm test', `${long('x')}[still running after 9ms; moved to background job 1]`),
  ]
  expect(reasonsOf(...unsure)).toEqual(unsure.map(() => 'unsure'))
  expect(reasonsOf(use('job_output', {}), use('job_output', {}))).toEqual(['unsure', 'repeated'])
  expect(reasonsOf(bash('ls'), bash('ls'))).toEqual(['repeated', 'large'])
})

test('a note keeps how the command ended, and where DSH stored its output', () => {
  const output = `${long('a')}[output truncated; full output: /tmp/out]\n${long('b')}[exit code: 2]`
  const [repeated, failed] = propose([bash('make', output), bash('make', output)])
  expect([repeated.reason, failed.reason]).toEqual(['repeated', 'failed'])
  for (const { patch } of [repeated, failed])
    expect(patch.texts[0]).toMatch(/run it again[^]*\/tmp\/out\][^]*\[exit code: 2\]$/)
})

test('a to-do that quotes cut output keeps its words, unless the user has changed that output too', async () => {
  const writer = newCodingSession(makeRng('goal'))
  const objective = 'Make build4711x pass'
  const output = `${long('a')}build4711x\n${long('b')}`
  writer.argumentsOfNextCall = () => ({ name: 'bash', args: { command: 'make' } })
  writer.outcomeOf = () => (
    writer.add('todo/write', { todos: [{ content: objective, status: 'pending' }] }),
    { output }
  )
  const log = await open(new Blob([bytesOf({ ...writer.turn({ calls: [1] }).turn(), version: 4 })]))
  const [edit] = editsOf(await proposeCuts(log.view, log.index))
  expect((await apply(log, { edits: [edit] })).allText).toContain(objective)
  const texts = [edit.patch.texts[0].replace('a and', 'and')]
  expect((await apply(log, { edits: [{ ...edit, patch: { texts } }] })).allText).not.toContain(objective)
})

test('Trim reaches long arguments at any depth, and they stay JSON', () => {
  const args = { file_path: 'a.ts', content: '"🙂\\\n'.repeat(900), edits: [{ new_string: long('x') }] }
  const content = { texts: ['Created file'], attachments: [], arguments: JSON.stringify(args) }
  const patch = trimPatchOf(content)
  const note = expect.stringContaining('The call was made with the full text')
  expect(JSON.parse(patch.arguments)).toEqual({ file_path: 'a.ts', content: note, edits: [{ new_string: note }] })
  expect(JSON.parse(patch.arguments).content.isWellFormed()).toBe(true)
  expect(patch.texts).toBeUndefined()
  expect(trimPatchOf({ ...content, ...patch })).toBeUndefined()
})
