import { expect, test } from 'vitest'
import { must, numbered, setUp } from '../workspace.fixture.ts'

function repository() {
  const rig = setUp({ a: '1', b: '1', same: '1' })
  rig.shell('git init -q -b main; git add .; git commit -qm one; git branch old')
  rig.shell('echo 2 > a; git rm -q b; echo 2 > c; git add .; git commit -qm two; git pack-refs --all')
  rig.shell('echo staged > same; git add same; echo dirty >> same')
  const status = () =>
    rig.shell('git status --porcelain --branch; git rev-parse HEAD; git diff --cached; git fsck --no-dangling')
  return { rig, status }
}

const offers = ({ files }) => files.filter(({ git }) => git).map(({ git, selected }) => `${git.action} ${selected}`)

test.each([
  ['git checkout -q old'],
  ['git stash -q', 'git checkout -q old'],
  ['git add .', 'git checkout -qb next', 'echo 3 > a; git commit -qam three'],
  ['git checkout -q --detach old', 'git commit -qam detached'],
])('a switch of branch is taken back, and runs nothing of the repository: %j', async (...commands) => {
  const { rig, status } = repository()
  const before = status()
  const turn = await rig.steps(...commands)
  const [after, commits] = [status(), rig.shell('git rev-list --all HEAD | sort')]
  rig.shell(
    'for hook in post-checkout reference-transaction post-index-change; do printf "#!/bin/sh\\ntouch ../ran" > .git/hooks/$hook; chmod +x .git/hooks/$hook; done',
  )
  const plan = await rig.plan(turn)
  expect([offers(plan), plan.warnings]).toEqual([['switch true'], []])
  const { id } = await rig.apply(plan)
  expect(rig.exists('../ran')).toBe(false)
  expect([status(), rig.shell('git rev-list --all | sort')]).toEqual([before, commits])
  await rig.apply(must(await rig.store.planUndoRestore(id)).plan)
  expect(status()).toBe(after)
})

test('a checkout in the middle of a long command is no doubt', async () => {
  const { rig, status } = repository()
  const before = status()
  await rig.undo(await rig.turn('sleep 0.5; git checkout -q old; sleep 1.1'))
  expect(status()).toBe(before)
})

test('what the user has staged since stays staged', async () => {
  const { rig } = repository()
  const turn = await rig.turn('git checkout -q old')
  rig.shell('echo mine > mine; git add mine')
  await rig.undo(turn)
  expect(rig.shell('git status --porcelain --branch; git fsck --no-dangling')).toBe('## main\nA  mine\nMM same\n')
})

test('taking back commits is an unticked offer, and a ref keeps them', async () => {
  const { rig, status } = repository()
  const before = status()
  const turn = await rig.steps('echo 3 > a; git commit -qam three', 'git checkout -q old')
  const commit = rig.shell('git rev-parse main')
  const plan = await rig.plan(turn)
  expect(offers(plan)).toEqual(['switch true', 'commits false'])
  await rig.apply(plan, { paths: plan.files.map(({ path }) => path).reverse() })
  expect([status(), rig.shell(`git rev-parse ${plan.files[1].git.keptAs}`)]).toEqual([before, commit])
})

test.each([
  ['git commit -qam mine', ['head-moved']],
  ['git rev-parse main > .git/MERGE_HEAD', ['head-moved', 'merge-under-way']],
  ['git branch -qf main old', ['head-moved']],
  ['touch .git/index.lock', ['head-moved']],
])('after `%s`, git is left alone', async (command, warnings) => {
  const { rig } = repository()
  const turn = await rig.turn('git checkout -q old')
  const early = await rig.plan(turn)
  rig.shell(command)
  const plan = await rig.plan(turn)
  expect([offers(plan), plan.warnings.map(({ code }) => code)]).toEqual([[], warnings])
  if (command.includes('commit')) expect(await rig.tryApply(early)).toMatchObject({ code: 'stale' })
})

test.each([
  [['index true'], 'echo new > new; git add -A'],
  [['index true'], 'git mv a moved', 'git rm -q c'],
  [['index true'], 'git reset -q'],
  [['switch true'], 'git branch -m trunk'],
  [['switch true'], 'git stash -q', 'git checkout -q old', 'git branch -qD main'],
  [[], 'git stash -q', 'git stash pop -q --index'],
])('`git status` is as before, by %j, after %j', async (offered, ...commands) => {
  const { rig, status } = repository()
  const before = status()
  const turn = await rig.steps(...commands)
  const after = status() + rig.shell('git branch')
  const plan = await rig.plan(turn)
  expect([offers(plan), plan.warnings]).toEqual([offered, []])
  if (offered.length === 0) return
  const { id } = await rig.apply(plan)
  expect(status()).toBe(before)
  const back = await rig.apply(must(await rig.store.planUndoRestore(id)).plan)
  expect(status() + rig.shell('git branch')).toBe(after)
  await rig.apply(must(await rig.store.planUndoRestore(back.id)).plan)
  expect(status()).toBe(before)
})

test('what the user staged between two commands stays staged', async () => {
  const { rig } = repository()
  const stage = () => rig.shell('echo mine > mine; git add mine')
  await rig.undo(await rig.steps('git mv a moved', stage, 'git checkout -qb next; git rm -q c'))
  expect(rig.shell('git status --porcelain --branch')).toBe('## main\nA  mine\nMM same\n')
})

test.each([
  ['git stash pop -q'],
  ['git stash apply -q stash@{1}', 'git stash drop -q stash@{1}'],
  ['git gc -q', 'git stash clear'],
])("the user's stash is whole again after %j", async (...commands) => {
  const { rig, status } = repository()
  rig.shell('GIT_COMMITTER_DATE="$(($(date +%s) - 9)) +0000" git stash -qm first; echo mine > a; git stash -qm second')
  const state = () => status() + rig.shell('git stash list --format="%gd %H %gs"; git rev-parse stash stash@{1} 2>&1')
  const before = state()
  const turn = await rig.steps(...commands)
  const [after, commits] = [rig.shell('git stash list'), new Set(before.match(/[\da-f]{40}/g))]
  const { id } = await rig.undo(turn)
  expect(state()).toBe(before)
  const back = await rig.apply(must(await rig.store.planUndoRestore(id)).plan)
  expect(rig.shell('git stash list; git fsck --no-dangling')).toBe(after)
  expect(rig.shell('git rev-list --all --reflog').split('\n')).toEqual(expect.arrayContaining([...commits]))
  await rig.apply(must(await rig.store.planUndoRestore(back.id)).plan)
  expect(state()).toBe(before)
})

test('no ref is made to a commit that git has pruned', async () => {
  const { rig } = repository()
  rig.shell('git stash -q')
  const turn = await rig.turn('git stash drop -q; git checkout -q old; git branch -qD main')
  rig.shell('git reflog expire --expire=now --all; git gc -q --prune=now')
  expect(offers(await rig.plan(turn))).toEqual([])
})

const MOVED_BASKET = 'R  lib/cart -> lib/basket\n'

test.each([
  [['git mv lib src'], 'git mv src/cart src/basket', MOVED_BASKET],
  [['mv lib src', 'git add -A'], 'git mv src/cart src/basket', MOVED_BASKET],
  [['git mv lib src'], 'git mv src/cart src/篮', 'R  lib/cart -> lib/篮\n'],
  [['git mv lib src'], 'mv src/cart src/basket', ' D lib/cart\n?? lib/basket\n'],
  [['git mv lib src'], 'git mv src/cart basket; mv src/tax tax', 'R  lib/cart -> basket\n D lib/tax\n?? tax\n'],
  [['git mv lib src'], 'echo new > src/new; echo more >> src/cart; git add -A', 'M  lib/cart\nA  lib/new\n'],
  [['git mv lib src'], 'git rm -qf src/tax', 'D  lib/tax\n'],
  [['git mv lib src'], 'git mv src pkg', ''],
  [['git mv lib src'], 'mv src pkg', ''],
  [['git mv lib/cart lib/basket'], 'git mv lib src', 'R  lib/cart -> src/cart\nR  lib/tax -> src/tax\n'],
  [['git rm -q lib/cart'], 'git mv lib src', 'R  lib/cart -> src/cart\nR  lib/tax -> src/tax\n'],
  [['echo more >> lib/cart', 'git add -A'], 'git mv lib/cart lib/basket', MOVED_BASKET],
  [
    ['echo more >> lib/cart; git add -A'],
    'mv lib/cart basket; echo x > x; git add x',
    ' D lib/cart\nA  x\n?? basket\n',
  ],
  [['echo new > new; git add new'], 'git mv new newer', ''],
])('the index follows the files when %j is reverted under `%s`', async (commands, later, expected) => {
  const rig = setUp({ 'lib/cart': numbered(12), 'lib/tax': 'tax\n' })
  rig.shell('git init -q; git add .; git commit -qm one')
  const status = () => rig.shell('git -c core.quotePath=false status --porcelain; git fsck --no-dangling')
  const first = await rig.steps(...commands)
  const second = await rig.turn(later)
  const before = status()
  const revert = async (id) => rig.apply(must(await rig.store.planRevert(rig.turns([id]))).plan)
  const { id } = await revert(first)
  expect(status()).toBe(expected)
  await rig.apply(must(await rig.store.planUndoRestore(id)).plan)
  expect(status()).toBe(before)
  await revert(first)
  await rig.undo(second)
  expect(status()).toBe('')
})

test('a file that the user has staged again stays so, and the rest leaves the index', async () => {
  const rig = setUp({ 'lib/cart': numbered(12), 'lib/tax': 'tax\n', old: 'old\n' })
  rig.shell('git init -q; git add .; git commit -qm one')
  const turn = await rig.steps('git mv lib src; git rm -q old', 'sed -i 2s/.*/agent/ src/cart; git add -A')
  rig.shell('sed -i 11s/.*/user/ src/cart; echo mine > src/mine; git add -A')
  await rig.undo(turn)
  expect(rig.shell('git status --porcelain; git fsck --no-dangling')).toBe('MM lib/cart\nA  lib/mine\n')
  expect(rig.shell('git show :lib/cart')).toBe(numbered(12, { 2: 'agent', 11: 'user' }))
})

test.each([
  [['git checkout -q old -- b; git branch -qD old'], ['index true', 'branches true'], 'main\nold\n'],
  [['git branch -qD old', 'git branch new; git branch -qD new'], ['branches true'], 'main\nold\n'],
  [['git branch -m old renamed'], [], 'main\nrenamed\n'],
])('a branch that the turn deleted comes back: %j', async (commands, offered, branches) => {
  const { rig } = repository()
  const commits = rig.shell('git rev-list --all')
  const plan = await rig.plan(await rig.steps(...commands, 'echo 1 > new'))
  expect(offers(plan)).toEqual(offered)
  await rig.apply(plan)
  expect(rig.shell('git branch --format="%(refname:short)"; git fsck --no-dangling')).toBe(branches)
  expect(rig.shell('git rev-list --all')).toBe(commits)
})

test('a deleted tag comes back, and so does a new branch that had gained commits', async () => {
  const { rig } = repository()
  rig.shell('git tag -am one v1 old; git commit -qam dirty')
  const commit = () => rig.shell('git commit -qm mine --allow-empty')
  await rig.undo(
    await rig.steps('git tag -d v1; git checkout -qb next', commit, 'git checkout -q main; git branch -qD next'),
  )
  expect(rig.shell('git log -1 --format=%s next; git tag')).toBe('mine\nv1\n')
})

test('a reset is taken back by default', async () => {
  const { rig, status } = repository()
  const before = status()
  const plan = await rig.plan(await rig.turn('git reset -q --hard HEAD~1'))
  expect(offers(plan)).toEqual(['reset true'])
  await rig.apply(plan)
  expect(status()).toBe(before)
})

test.each([
  ['git stash -q', 'git stash apply -q', 'git stash drop -q', 'same: stash'],
  ['true', 'git show old:b > b', 'git checkout -q --detach; git branch -qD old', 'b: old'],
])('what came from a ref stays once the user has deleted that: %s, %s', async (prepare, command, drop, kept) => {
  const { rig } = repository()
  rig.shell(prepare)
  const turn = await rig.turn(command)
  const doubts = async () =>
    (await rig.plan(turn)).files.flatMap(({ path, doubt }) => (doubt ? `${path}: ${doubt.of}` : []))
  expect(await doubts()).toEqual([])
  rig.shell(drop)
  expect(await doubts()).toEqual([kept])
})
