// Every kind of damage, in every version that has it, through the built command. `check.ts` tries other seeds.
import { join } from 'node:path'
import { afterAll, test } from 'vitest'
import { scratchFolder } from '../rig/scratch.ts'
import { KINDS, makeCases } from './cases.ts'
import { scoreCommand } from './run-repair.ts'

const seed = process.env.FORGE_SEED ?? 2
const scratch = scratchFolder('repair')
afterAll(scratch.remove)

test.concurrent.for(KINDS)('%s', async (kind, { expect }) => {
  const faults = []
  for (const damaged of makeCases({ only: [kind], seed })) {
    for (const fault of await scoreCommand(damaged, join(scratch.path, damaged.id)))
      faults.push(`${damaged.id}: ${fault}`)
  }
  expect(faults, `node e2e/corpus/check.ts --seed ${seed} --only ${kind}`).toEqual([])
})
