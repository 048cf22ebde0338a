// Every kind of damage, in every version that has it. `check.ts` tries other seeds and saves the files of a failure.
import { expect, test } from 'vitest'
import { KINDS, makeCase, makeCases } from '../../../e2e/support/corpus/cases.ts'
import { scoreCommand, scoreEngine } from '../../../e2e/support/corpus/run-repair.ts'

const seed = process.env.FORGE_SEED ?? 2

test.each(KINDS)('the engine gets %s right', async (kind) => {
  const faults = []
  for (const damaged of makeCases({ only: [kind], seed })) {
    for (const fault of (await scoreEngine(damaged)).faults) faults.push(`${damaged.id}: ${fault}`)
  }
  expect(faults, `node e2e/support/corpus/check.ts --seed ${seed} --only ${kind}`).toEqual([])
})

test.each([
  ['healthy', 0],
  ['zeroedMiddle', 4],
  ['aPhoto', 0],
])('the built command gets %s right in v%i', async (kind, version) => {
  expect((await scoreCommand(makeCase(kind, version, { seed }))).faults).toEqual([])
})

// The command takes an export for somebody else's, so its permission events change on purpose.
test('the built command keeps every message of an export zip', async () => {
  expect((await scoreCommand({ ...makeCase('exportZip', 3, { seed }), events: undefined })).faults).toEqual([])
})
