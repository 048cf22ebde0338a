import { describe, expect, test } from 'vitest'
import { Desk } from '../../plugin-host/edit-tool/editor.fixture.ts'
import { CASES, changesAfterRead, REFUSAL } from './cases.ts'

describe.each([true, false])('read-first policy: %s', (readFirst) => {
  test.each(CASES)('$id', async (each) => {
    const desk = new Desk({ readFirst })
    const tags = {}
    for (const [path, content] of Object.entries(each.seen)) {
      desk.put(path, content)
      tags[path] = await desk.read(path).catch(() => undefined)
    }
    for (const [path, content] of changesAfterRead(each)) desk.put(path, content)

    expect(await desk.edit(each.args(tags))).toMatch(each.refused ? REFUSAL : /^(Updated|Created|Deleted|Moved) /)
    expect(desk.tree).toEqual(each.expected)
  })
})
