// What the model typed out of an uncovered file stays once that is lost, and its other edits go back.
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { setUp } from '../workspace.fixture.ts'
import { unticked } from './plan.fixture.ts'

const NOTES = `Call the supplier about the late order.\nThe invoice is in the blue folder.\n记得周五之前把合同寄给供应商\nkey: k3y4Sh0p\n`
const TYPED = [
  [NOTES, '- The invoice is in the blue folder'],
  [NOTES, '记得周五之前把合同寄给供应商'],
  [NOTES, 'SHOP_KEY=k3y4Sh0p'],
  ['name,age\nann,31\nbo,47\n', '[{"name":"ann","age":31},{"name":"bo","age":47}]'],
]
const PLACES = ['../out/notes', 'private/notes', 'build/notes']

test.each(PLACES.flatMap((place) => TYPED.map((each) => [place, ...each])))(
  'text of %s, %j, stays in a file that was there before: %s',
  async (original, content, typed) => {
    const rig = setUp({ '.gitignore': 'private/\nbuild/', [original]: content, readme: 'Title\n', code: 'one\n' })
    await sleep(60)
    const turn = await rig.begin()
    await rig.call(
      { readme: `Title\n${typed}\n`, code: 'one\nconst order = late(supplier)\n' },
      { read: [rig.at(original)] },
    )
    await rig.end()
    expect(unticked(await rig.plan(turn))).toEqual([])
    rig.remove(original)
    expect(unticked(await rig.plan(turn))).toEqual(['readme last-copy'])
  },
)

test.each([
  [['cat ../key', "echo 'KEY=sk-4f9a' >> .env", 'rm ../key']],
  [['cat ../key', 'rm ../key', { '.env': 'A=1\nKEY=sk-4f9a\n' }]],
])('a key that the model has moved into a file stays there: %j', async (calls) => {
  const rig = setUp({ '.gitignore': '.env', '.env': 'A=1\n', '../key': 'sk-4f9a\n' })
  const { files } = await rig.plan(await rig.steps(...calls))
  expect(files).toMatchObject([{ path: '.env', selected: false, doubt: { of: rig.at('../key') } }])
})

test('the model remembers what a command showed it in an earlier turn', async () => {
  const rig = setUp({ '../notes': NOTES, readme: 'Title\n' })
  await rig.turn('cat ../notes')
  const turn = await rig.steps({ readme: `Title\n${NOTES}` }, 'rm ../notes')
  expect(unticked(await rig.plan(turn))).toEqual(['readme last-copy'])
})

test('what a command put together from a copy stays once that copy and the original are gone', async () => {
  const rig = setUp({ '../notes': 'Call the supplier.\n' })
  const turn = await rig.steps('rev ../notes > a.txt', 'rm ../notes', 'tr -d . < a.txt > b.txt', 'rm a.txt')
  expect(unticked(await rig.plan(turn))).toEqual(['b.txt last-copy'])
})

test('a pattern shows the model the files that it matches', async () => {
  const rig = setUp({ '.gitignore': 'build/', 'build/notes.md': NOTES })
  const turn = await rig.steps('cat build/*.md', { release: NOTES, code: 'other' }, 'rm -r build')
  expect(unticked(await rig.plan(turn))).toEqual(['release last-copy'])
})
