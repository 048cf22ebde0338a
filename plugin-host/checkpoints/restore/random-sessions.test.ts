// Random sessions, in which the user and the agent take turns at one workspace. Each text of the user's is unique.
import fs from 'node:fs'
import { gunzipSync } from 'node:zlib'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { must, readTree, setUp } from '../workspace.fixture.ts'

const MAX_FILE_BYTES = 3000
const file = fc.constantFrom(
  'a',
  'b',
  'lib/c',
  'lib/big',
  'pkg/c',
  'big',
  '.env',
  'data/d',
  'a.gz',
  'all.tgz',
  '../near',
  '../far/e',
)
const text = fc.constantFrom('a', 'b', 'lib/c', 'pkg/c', '.env', 'data/d')
const folder = fc.constantFrom('lib', 'pkg', 'data', 'lib/sub')
const place = fc.nat(8)

const command = fc.oneof(
  fc.tuple(file, file).map(([a, b]) => `mv ${a} ${b}`),
  fc.tuple(folder, folder).map(([a, b]) => `mv -T ${a} ${b}`),
  fc.tuple(file, file).map(([a, b]) => `cp ${a} ${b}`),
  fc.tuple(file, file).map(([a, b]) => `cp ${a} ${b} && rm ${a}`),
  fc.tuple(folder, folder).map(([a, b]) => `cp -r ${a} ${b} && rm -r ${a}`),
  // Neither a pattern nor a variable spells the path out.
  fc.tuple(file, file).map(([a, b]) => `gzip -c ${a.replace(/.$/, '?')} > ${b}`),
  fc.tuple(file, file).map(([a, b]) => `from=${a}; cp $from ${b} && rm $from`),
  file.map((a) => `gzip -f ${a}`),
  file.map((a) => `gzip -kf ${a}`),
  fc.oneof(file, folder).map((a) => `tar czf all.tgz ${a} && rm -r ${a}`),
  fc.oneof(file, folder).map((a) => `rm -r ${a}`),
  text.map((a) => `sed -i "1i shell" ${a}`),
  text.map((a) => `echo shell > ${a}`),
  file.map((a) => `yes filler | head -n 500 >> ${a}`),
)
const save = fc.record({ save: text, place, replaces: fc.boolean() })
const call = fc.oneof(
  fc.record({ command }),
  fc.record({ command }),
  fc.record({ edit: text, place, replaces: fc.boolean() }),
  save,
)
const turn = fc.array(call, { minLength: 1, maxLength: 4 })
const action = fc.oneof(
  { weight: 4, arbitrary: fc.record({ turn }) },
  { weight: 2, arbitrary: save },
  { weight: 2, arbitrary: fc.record({ undo: fc.nat(3), keepsChat: fc.boolean() }) },
  fc.record({ retry: turn, keepsFiles: fc.boolean() }),
  fc.record({ switch: fc.nat(3) }),
)

/** Also inside archives, however deep. */
function usersTexts(bytes: Buffer, found = new Set<string>()) {
  for (const [word] of bytes.toString('latin1').matchAll(/user-\d+;/g)) found.add(word)
  for (let at = bytes.indexOf('\x1f\x8b\b', 0, 'latin1'); at >= 0; at = bytes.indexOf('\x1f\x8b\b', at + 1, 'latin1')) {
    try {
      usersTexts(gunzipSync(bytes.subarray(at)), found)
    } catch {
      // The agent has written into it.
    }
  }
  return found
}

async function play(actions) {
  const rig = setUp({ '.gitignore': '.env\n/data\n' }, { maxFileBytes: MAX_FILE_BYTES })
  let count = 0
  /** What the user has overwritten is no longer wanted, even if the agent kept a copy. */
  const withdrawn = new Set<string>()
  const mine = () => `user-${++count};\n`
  for (const path of ['a', 'b', 'lib/c', '.env', 'data/d']) rig.write({ [path]: `${mine()}one\ntwo\nthree\n${mine()}` })
  for (const path of ['big', 'lib/big', '../near', '../far/e']) rig.write({ [path]: mine() + 'filler\n'.repeat(500) })
  const outsideStore = () => Object.entries(readTree(rig.home)).filter(([path]) => !path.startsWith('store'))
  const onDisk = () =>
    usersTexts(
      Buffer.from(
        outsideStore()
          .map(([, content]) => content)
          .join('\0'),
        'latin1',
      ),
    )
  const isWritable = (path) =>
    path.split('/').every((_, at, names) => {
      const stats = fs.statSync(rig.at(names.slice(0, at + 1).join('/')), { throwIfNoEntry: false })
      return !stats || stats.isDirectory() === at < names.length - 1
    })
  function changed(path, line, { place, replaces }) {
    const lines = (rig.exists(path) && fs.readFileSync(rig.at(path), 'latin1').match(/[^\n]*\n|[^\n]+/g)) || []
    return {
      [path]: Buffer.from(lines.toSpliced(place % (lines.length + 1), Number(replaces), line).join(''), 'latin1'),
    }
  }
  async function run(step) {
    if (step.command) await rig.call(`{ ${step.command}; } || true`)
    else if (!isWritable(step.save ?? step.edit)) return
    else if (step.save) {
      const held = () => (rig.exists(step.save) ? usersTexts(fs.readFileSync(rig.at(step.save))) : new Set<string>())
      const before = held()
      rig.write(changed(step.save, mine(), step))
      for (const word of before.difference(held())) withdrawn.add(word)
    } else await rig.call(changed(step.edit, `agent ${++count}\n`, step))
  }
  async function runTurn(calls) {
    const messageId = await rig.begin()
    for (const step of calls) await run(step)
    await rig.end()
    return messageId
  }
  /** `mayDestroy`: it makes an attempt's changes, and those may have deleted anything. */
  async function rollBack(plan, mayDestroy = false) {
    const [tree, texts] = [rig.tree(), onDisk()]
    const { id } = await rig.apply(plan)
    const restored = rig.tree()
    if (!mayDestroy) expect([...texts.difference(onDisk()).difference(withdrawn)]).toEqual([])
    const back = await rig.apply(must(await rig.store.planUndoRestore(id)).plan)
    expect(rig.tree()).toEqual(tree)
    await rig.apply(must(await rig.store.planUndoRestore(back.id)).plan)
    expect(rig.tree()).toEqual(restored)
  }

  let chat: string[] = []
  /** The other attempts at the last turn. */
  let attempts: string[] = []
  for (const next of actions) {
    if (next.save) await run(next)
    else if (next.turn) [chat, attempts] = [[...chat, await runTurn(next.turn)], []]
    else if (chat.length === 0) continue
    else if (next.retry) {
      attempts.push(chat.pop())
      if (!next.keepsFiles) await rollBack(await rig.plan(attempts.at(-1)))
      chat.push(await runTurn(next.retry))
    } else if ('undo' in next) {
      const from = next.undo % chat.length
      await rollBack(await rig.plan(...chat.slice(from)))
      if (!next.keepsChat) [chat, attempts] = [chat.slice(0, from), []]
    } else if (attempts.length > 0) {
      const [other] = attempts.splice(next.switch % attempts.length, 1, chat.at(-1))
      await rollBack(must(await rig.store.planSwitch(rig.turns([chat.pop()]), rig.turns([other]))).plan, true)
      chat.push(other)
    }
  }
  if (chat.length > 0) await rollBack(await rig.plan(...chat))
  await rig.store.close()
}

test("no default rollback takes a text of the user's off the disk, and each can be undone exactly", async () => {
  await fc.assert(fc.asyncProperty(fc.array(action, { minLength: 2, maxLength: 10, size: 'max' }), play), {
    seed: Number(process.env.FORGE_SEED ?? 5),
    numRuns: Number(process.env.FORGE_RUNS ?? 40),
    interruptAfterTimeLimit: 100_000,
  })
}, 180_000)
