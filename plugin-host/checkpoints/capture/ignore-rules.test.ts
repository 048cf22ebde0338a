import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { setUp } from '../workspace.fixture.ts'

/** The changed files that git would not ignore. */
const source = ({ files }) => files.filter(({ ignored }) => !ignored).map(({ path }) => path)

test.each([
  ['version 2', 'git init -q', ''],
  ['version 3', 'git init -q', 'git update-index --skip-worktree a.txt'],
  ['version 4', 'git init -q', 'git update-index --index-version 4'],
  ['split', 'git init -q', 'git update-index --split-index'],
  ['SHA-256', 'git init -q --object-format=sha256', ''],
])('a file tracked despite a rule is covered (%s index)', async (_name, init, convert) => {
  const long = `build/${'long'.repeat(40)}`
  const paths = ['a.txt', long, 'build/中文/kept', 'build/中文/out', 'kept.log', 'other.log']
  const filled = (content) => Object.fromEntries(paths.map((path) => [path, content]))
  const rig = setUp({ '.gitignore': 'build/\n*.log\n', ...filled('1') })
  rig.shell(init)
  await rig.turn({})
  rig.shell(`git add -f a.txt ${long} build/中文/kept kept.log; ${convert}`)
  const plan = await rig.plan(await rig.turn(filled('2')))
  expect(source(plan)).toEqual(['a.txt', long, 'build/中文/kept', 'kept.log'])
})

test('a workspace inside a repository follows its rules, unless they ignore all of it', async () => {
  const rig = setUp({ '../.gitignore': '\ufeff*.log\r\n', 'kept.log': '0' })
  rig.shell('git init -q ..; git add -f kept.log; echo "*.tmp" > ../.git/info/exclude')
  const write = (content) => ({ 'a.log': content, 'a.tmp': content, 'kept.log': content })
  expect(source(await rig.plan(await rig.turn(write('1'))))).toEqual(['kept.log'])
  rig.write({ '../.gitignore': '*\n' })
  expect(source(await rig.plan(await rig.turn(write('2'))))).toHaveLength(3)
})

test('random rules cover the files that git would add', async () => {
  const rig = setUp()
  const folders = ['', 'a/', 'a/b/', 'b/', 'a/b/[c]/']
  const files = folders.flatMap((folder) => ['x.log', 'y.ts', '...'].map((name) => folder + name))
  const pattern = fc.constantFrom(...'* */ *.log a b b/ /b a/b /y.ts **/b/*.ts a/** b/* \\[c] ... **/'.split(' '))
  const rules = fc.array(fc.tuple(fc.constantFrom('', '', '!'), pattern), { maxLength: 4 })
  rig.shell('git init -q')
  let round = 0
  await fc.assert(
    fc.property(fc.tuple(rules, rules, rules), async (texts) => {
      texts.forEach((lines, n) => rig.write({ [`${folders[n]}.gitignore`]: lines.map((l) => l.join('')).join('\n') }))
      round++
      const turn = await rig.turn(Object.fromEntries(files.map((path) => [path, `round ${round}`])))
      const covered = source(await rig.plan(turn)).filter((path) => files.includes(path))
      const byGit = rig.shell('git ls-files -o --exclude-standard').split('\n')
      expect(covered.sort()).toEqual(byGit.filter((path) => files.includes(path)).sort())
    }),
    { seed: 5, numRuns: Number(process.env.FORGE_RUNS ?? 60) },
  )
})
