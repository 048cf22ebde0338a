import { expect, test } from 'vitest'
import { listed, setUp } from '../workspace.fixture.ts'
import { LARGE, LIMITS, unticked } from './plan.fixture.ts'

test('a database goes back whole or not at all', async () => {
  const rig = setUp(
    { 'big.db': LARGE, 'big.db-wal': '1', 'a.db': '1', 'a.db-wal': '1', 'b.db': '1', 'b.db-wal': '1' },
    LIMITS,
  )
  const turn = await rig.turn('for file in *-wal a.db; do printf 2 > $file; done')
  rig.write({ 'b.db': 'user' })
  const plan = await rig.plan(turn)
  expect(listed(plan)).toEqual(['modify a.db', 'modify a.db-wal', 'modify b.db-wal'])
  expect(unticked(plan)).toEqual(['b.db-wal database'])
  expect(plan.notCovered.items[0]).toEqual({ path: 'big.db-wal', reason: 'database', changed: true })
  expect(await rig.tryApply(plan, { paths: ['a.db'] })).toMatchObject({ code: 'bad-request', paths: ['a.db-wal'] })
  await rig.apply(plan)
  expect(['a.db', 'a.db-wal', 'b.db-wal', 'big.db-wal'].map(rig.read)).toEqual(['1', '1', '2', '2'])
})
