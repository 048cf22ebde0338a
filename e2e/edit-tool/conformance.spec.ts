import { expect, test } from '../support/rig/fixtures.ts'
import { CASES, changesAfterRead, REFUSAL } from './cases.ts'
import { configure, EDIT_ROW, openSession, putFiles, readTree, tagIn } from './driver.ts'

test.use({ withPlugin: true })

for (const readFirst of [true, false]) {
  test(
    `every case passes through DSH ${readFirst ? 'with' : 'without'} the read-first policy`,
    { tag: readFirst ? '@oldest' : [] },
    async ({ stoppedDsh: dsh }) => {
      test.slow()
      configure(
        dsh,
        { id: EDIT_ROW, config: { diagnosticsOnEdit: false } },
        { id: 'fs-observation-policy', disabled: !readFirst },
      )
      await dsh.start()
      const unread = await openSession(dsh, { 'a.txt': 'a\n' })
      expect((await unread.edit({ file_path: 'a.txt', old_string: 'a', new_string: 'b' })).isError).toBe(readFirst)

      for (const each of CASES) {
        const session = await openSession(dsh, each.seen)
        const tags = {}
        for (const path of Object.keys(each.seen)) tags[path] = tagIn((await session.read(path)).text)
        putFiles(session.folder, changesAfterRead(each))

        const { isError, text, diffs } = await session.edit(each.args(tags))
        expect.soft(isError, `${each.id}: ${text}`).toBe(each.refused)
        expect.soft(readTree(session.folder), `${each.id}: ${each.why}`).toEqual(each.expected)
        if (each.refused) expect.soft(text, each.id).toMatch(REFUSAL)
        else expect.soft(diffs?.length, each.id).toBeGreaterThan(0)
      }
    },
  )
}
