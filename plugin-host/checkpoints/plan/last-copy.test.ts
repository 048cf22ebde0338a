// Undo keeps what may be the last copy of something that it cannot bring back.
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { numbered, setUp } from '../workspace.fixture.ts'
import { LARGE, LIMITS, unticked } from './plan.fixture.ts'

test.each([
  [['gzip big'], ['big.gz']],
  [['split -b 300 big part; rm big'], ['partaa', 'partab']],
  [['gzip -k big', 'rm big', 'tar czf all.tgz big.gz; rm big.gz'], ['all.tgz']],
  [['tar czf all.tgz data', 'rm -r data'], ['all.tgz']],
  [['tar czf all.tgz data/deep && rm -rf data/deep'], ['all.tgz']],
  [['cat data/*/* | rev > all && rm -rf data/deep'], ['all']],
  [['cd data/deep; cat * > ../../all; rm *'], ['all']],
  [['head -c 300 big > start; echo > big'], ['start']],
])('what may be the last copy stays: %j', async (commands, kept) => {
  const rig = setUp({ '.gitignore': 'data/', big: LARGE, 'data/deep/a': 'only', source: '1' }, LIMITS)
  const plan = await rig.plan(await rig.steps({ new: 'edit' }, ...commands, 'echo 2 > source; echo > later'))
  expect(unticked(plan)).toEqual(kept.map((path) => `${path} last-copy`))
  await rig.apply(plan)
  expect([...kept, 'new', 'later'].filter(rig.exists)).toEqual(kept)
})

const byUser = (script: string) => ({ script })

test.each([
  [['cp data/deep/* .', 'sed -i s/only/new/ data/deep/*'], ['a']],
  [['cp -r data copy; for file in data/*/*; do echo new > $file; done'], ['copy/deep/a']],
  [['tar czf all.tgz --exclude all.tgz *', 'sh migrate'], ['all.tgz']],
  [['cp -r data copy', byUser('rm data/deep/a')], ['copy/deep/a']],
  [['tar czf all.tgz data', byUser('rm -r data')], ['all.tgz']],
  [['cp -r data copy', 'echo new > data/deep/a'], []],
  [['cp -r data copy'], []],
  [['cat d*/*/a > made', 'sh migrate'], ['made']],
  [['cat d*/*/a > made; sh migrate'], ['made']],
  [['cat d*/*/a >> source', 'sh migrate'], ['source']],
  [['cat d*/*/a > made; sh remake'], ['made']],
  [['cat d*/*/a > made', byUser('sh migrate')], ['made']],
  [['echo text > made', 'sed -i s/data/other/ source; sh migrate'], []],
  [['sed -i s/data/./ source; sh migrate'], []],
])('a copy of an ignored folder stays if the original is lost: %j', async (calls, kept) => {
  const rig = setUp({ '.gitignore': 'data/', 'data/deep/a': 'only', source: 'data', migrate: 'echo new > data/deep/a' })
  rig.write({ remake: 'rm -r data; mkdir -p data/deep; sh migrate' })
  await sleep(60)
  const turn = await rig.steps(...calls.map((call) => (call.script ? () => rig.shell(call.script) : call)))
  expect(unticked(await rig.plan(turn))).toEqual(kept.map((path) => `${path} last-copy`))
})

test.each([
  [['cat o*/a > made; sh build'], ['made last-copy']],
  [['cp o*/a .', 'sh build'], ['a last-copy']],
  [['seq 3 > made', 'sleep 0.05; sh build'], []],
  [['sed "s/a*/b/" save | sort 2>&1 > made', 'sleep 0.05; sh build'], []],
  [['sh save', 'sleep 0.05; sh build'], ['results last-copy']],
])("what a program made may be a build's output, and the folder is said to have changed: %j", async (calls, kept) => {
  const rig = setUp({ '.gitignore': 'out/\nidle/', 'out/a': 'only', 'idle/a': '1', build: 'echo new > out/a' })
  rig.write({ save: 'grep on out/a > results; echo more >> results' })
  await sleep(60)
  const plan = await rig.plan(await rig.steps(() => sleep(20), ...calls))
  expect(unticked(plan)).toEqual(kept)
  expect(plan.notCovered.items.map(({ path, changed }) => `${path} ${changed}`)).toEqual(['out true', 'idle false'])
})

test.each([
  ['sh save', 'cp d*/a notes', 'echo new > d*/a', ['notes']],
  ['sh save', 'cp d*/a notes', 'touch dist/a', ['notes']],
  ['sh save', 'rev d*/a > ma"de"', 'echo new > d*/a', ['made']],
  ['sh save', 'rev d*/a > ma"de"', 'rm -r dist', ['made']],
  ['sh save', 'rev d*/a > ma"de"', 'true', []],
  ['sh save', 'seq 3 > made', 'rm dist/a', []],
  ['sh save', 'seq 3 > package-"lock".json', 'rm dist/a', []],
  ['sh save', 'cp package.json ma"de"', 'rm dist/a', []],
  ['sed -i "s/$/ ;/" notes; sed -i "s/one/ one/" notes; rm dist/a', '', 'true', []],
  ['sh save', 'cut -d= -f2 tools/in.ini | { read -r f; rev $f > made; rm $f; }', 'true', ['made']],
  ['python3 -m tools.save', '', 'rm ../downloads/*', ['made']],
  ['cp "../downloads/my report" notes', '', 'rm ../d*/*', ['notes']],
  ['sh save', 'rev ../d*/* > made', 'rm "../downloads/my report"', ['made']],
  ['sh save > made', 'rev dist/a', 'echo new > d*/a', ['made']],
  ['sh save > made', 'seq 3', 'echo new > d*/a', []],
  ['sh save', 'tar czf all.tgz --exclude all.tgz *', 'rm dist/a', ['all.tgz']],
  ['sh save >> notes', 'rev d*/a', 'echo new > d*/a', ['notes']],
  ['sh save; sh build', 'sed -i s/sh/bash/ package.json; echo >> package.json', 'rm -f dist/a', []],
  ['sed -i s/^/new/ notes; sed -i s/one/One/ notes; sh build', '', 'rm -f dist/a', []],
  ['/bin/sh -e save', 'rev dist/a >> notes', 'echo new > d*/a', ['notes']],
  ['npm run -s preview', 'rev dist/a >> notes', 'rm -r dist', ['notes']],
  ['cd tools && ./start', 'rev dist/a >> notes', 'echo new > d*/a', ['notes']],
  ['sh save', 'rev d*/a >> types', 'echo new > d*/a', ['types']],
  ['sh save', 'sed -i "2s/.*/$((6 * 7))/" types', 'echo new > d*/a', []],
  ['sh save', 'rev "../downloads/my report" > made; rm ../downloads/*', 'true', ['made']],
  ['sh save', 'rev "../downloads/my report" > made', 'rm -r ../downloads', ['made']],
  ['sh save', 'rev "../downloads/my report" > made', 'true', []],
  ['sh save', 'seq 3 > made # /api/users', 'true', []],
  ['sh save', 'rev n*/lib/a > lib.patch', 'echo new > node_modules/lib/a', ['lib.patch']],
  ['sh save', 'rev node_modules/lib/a > made', 'rm -r node_modules', ['made']],
  ['rev node_modules/lib/a > made', '', 'rm -r node_modules; mkdir node_modules', ['made']],
  ['rev node_modules/lib/a > made', '', 'true', []],
  ['sh save', 'seq 3 > lock', 'echo new | tee n*/lib/a', []],
  ['node_modules/.bin/tool', '', 'echo new > node_modules/lib/a', []],
])('what a script makes stays once its source is gone: `%s` with `%s`, then `%s`', async (run, save, build, kept) => {
  const rig = setUp({
    ...{ '.gitignore': 'dist/\nnode_modules/', 'dist/a': 'only\n', notes: 'one\n', types: numbered(9), save, build },
    ...{
      'node_modules/lib/a': 'patched\n',
      'node_modules/.bin/tool': 'seq 3 > made',
      '../downloads/my report': 'only',
    },
    'package.json': JSON.stringify({ scripts: { preview: 'sh save' } }),
    'tools/save.py': "open('made', 'w').write(open('../downloads/my report').read().upper())",
    'tools/in.ini': 'input=../downloads/other\n',
    '../downloads/other': 'only',
    'tools/start': 'cd ..; sh save',
  })
  rig.shell('chmod +x tools/start node_modules/.bin/tool')
  await sleep(60)
  const plan = await rig.plan(await rig.steps(run, 'sleep 0.05; bash build'))
  expect(unticked(plan)).toEqual(kept.map((path) => `${path} last-copy`))
})

test.each([
  ['git stash pop -q', []],
  ['cat d*/a >> notes; git add notes', ['notes last-copy']],
])('what git had before is no copy of an ignored folder: %s', async (command, kept) => {
  const rig = setUp({ '.gitignore': 'data/', 'data/a': 'only', notes: 'one\n', migrate: 'echo new > data/a' })
  rig.shell('git init -q; git add .; git commit -qm one; echo draft >> notes; git stash -q')
  await sleep(60)
  expect(unticked(await rig.plan(await rig.steps(command, 'sh migrate')))).toEqual(kept)
})

test('a copy stays whose original the user made and deleted between turns', async () => {
  const rig = setUp()
  const first = await rig.turn('seq 3 > made')
  rig.write({ notes: 'mine' })
  const second = await rig.turn('cp notes copy')
  rig.remove('notes')
  expect(unticked(await rig.plan(first, second))).toEqual(['copy last-copy'])
})

test('a copy from outside the workspace stays once its original is gone', async () => {
  const rig = setUp({ '../downloads/report': 'only' })
  const turn = await rig.steps('cp ../downloads/report spec', 'seq 3 > made')
  expect(unticked(await rig.plan(turn))).toEqual([])
  rig.remove('../downloads')
  expect(unticked(await rig.plan(turn))).toEqual(['spec last-copy'])
})

test('a file that was overwritten from outside stays once the user has deleted the original', async () => {
  const rig = setUp({ '../downloads/report': 'only', notes: 'old' })
  const turn = await rig.turn('cp ../downloads/report notes')
  rig.remove('../downloads')
  expect(unticked(await rig.plan(turn))).toEqual(['notes last-copy'])
})

test.each([
  ['../downloads/report', 'read', 'the agent'],
  ['data/raw/report', 'read', 'the agent'],
  ['../downloads/report', 'cat', 'the agent'],
  ['../downloads/report', 'read', 'the user'],
  ['data/raw/report', 'cat', 'the user'],
])('what the model typed out of %s after a %s stays once %s has removed that', async (original, way, remover) => {
  const rig = setUp({ '.gitignore': 'data/', [original]: LARGE, source: '1' }, LIMITS)
  await sleep(60)
  const turn = await rig.begin()
  await rig.call({ earlier: 'new' })
  if (way === 'cat') await rig.call(`cat ${original}`)
  await rig.call({ 'report.json': '["rows"]', source: '2' }, { read: way === 'read' ? [rig.at(original)] : [] })
  if (remover === 'the agent') await rig.call(`rm ${original}`)
  await rig.end()
  if (remover === 'the user') {
    expect(unticked(await rig.plan(turn))).toEqual([])
    rig.remove(original)
  }
  expect(unticked(await rig.plan(turn))).toEqual(['report.json last-copy'])
})

test.each([
  ['cat data/*.csv', { 'seed.js': 'rows' }, 'rm -rf data'],
  ['grep -r rows data', { 'seed.js': 'rows' }, 'rm data/a.csv'],
  ['cat data/a.csv', 'cat > seed.js <<END\nrows\nEND', 'rm -rf data'],
  ['cat data/a.csv', 'cat > seed.js <<END\nrows\nEND\nrm -rf data', 'true'],
])('what the model typed out after `%s` stays: %j, `%s`', async (...calls) => {
  const rig = setUp({ '.gitignore': 'data/', 'data/a.csv': LARGE }, LIMITS)
  expect(unticked(await rig.plan(await rig.steps({ earlier: '1' }, ...calls)))).toEqual(['seed.js last-copy'])
})

test('each copy names the original that it may hold', async () => {
  const rig = setUp({ '.gitignore': 'data/', 'data/a.csv': '1', 'data/b.csv': '2' })
  const { files } = await rig.plan(await rig.turn('gzip data/*.csv; mv data/*.gz .; cat *.gz > all'))
  expect(files.map(({ path, doubt }) => `${path}: ${doubt.of}`).sort()).toEqual([
    'a.csv.gz: data/a.csv',
    'all: data/a.csv, data/b.csv',
    'b.csv.gz: data/b.csv',
  ])
})

test('what a removed folder held is named as lost, also inside an ignored folder', async () => {
  const rig = setUp({ '.gitignore': 'data/', 'data/raw/a': 'only' })
  const { notCovered } = await rig.plan(await rig.turn('rm -r data/raw'))
  expect(notCovered.items).toContainEqual({ path: 'data/raw/a', reason: 'ignored', changed: true, isGone: true })
})

test('a short text is not taken for a part of the command that copied it', async () => {
  const rig = setUp({ '.gitignore': 'data/', 'data/pin': 'c' })
  expect(unticked(await rig.plan(await rig.steps('cp -r data copy', 'rm -r data')))).toEqual(['copy/pin last-copy'])
})

test('a command names a file of an ignored folder from where it runs', async () => {
  const rig = setUp({ '.gitignore': 'data/', 'data/deep/a': '1', 'data/b': '1', 'data/c': '1' })
  const before = rig.tree()
  const turn = await rig.begin()
  await rig.call('(cd data && cd deep && echo 2 > a); echo 2 > data/b')
  await rig.call(() => rig.write({ 'data/c': '2' }), { text: 'printf 2 > c', workdir: 'data' })
  await rig.end()
  await rig.undo(turn)
  expect(rig.tree()).toEqual(before)
})

test('a build that empties its output, and a log outside, untick no source', async () => {
  const rig = setUp({ '.gitignore': 'dist/\ndata/', 'dist/old': '1', 'data/a': '1', '../log': '1' })
  const commands = ['seq 3 > made', 'rm -r dist; mkdir dist', 'echo more > ../log']
  expect(unticked(await rig.plan(await rig.steps(...commands)))).toEqual([])
  expect(unticked(await rig.plan(await rig.steps('cat > b <<END\n中文\nEND', 'rm -r data')))).toEqual([])
})

test('a copy stays when the user has since deleted its original, or when that is a conflict', async () => {
  const rig = setUp({ a: 'first\n', b: 'second\n' })
  const turn = await rig.turn('cp a a.bak; cp b b.bak; echo agent > b; echo new > c')
  rig.shell('rm a; echo user > b')
  expect(unticked(await rig.plan(turn))).toEqual(['a.bak last-copy', 'b.bak last-copy', 'b undefined'])
})

test('small ignored files come back, also from an ignored folder if the command names them', async () => {
  const rig = setUp({
    '.gitignore': '.env\ndata/\nout/\n',
    '.env': 'real',
    example: 'fake',
    'data/a': 'rows\n',
    'out/o': '1',
  })
  const before = rig.tree()
  const turn = await rig.steps(
    'cp .env backup; cp example .env',
    { '.env': 'edited' },
    'mv data/a a; sed -i s/r/R/ a; touch out/*',
  )
  await rig.undo(turn)
  expect(rig.tree()).toEqual(before)
})

test('an archive stays once a file in it has changed, and an image does not', async () => {
  const rig = setUp({ a: numbered(9) })
  const turn = await rig.steps('gzip -c a > packed', 'tar czf all.tgz ?', 'cat /dev/zero | env head -c 9 > image')
  rig.write({ a: numbered(8) })
  expect(unticked(await rig.plan(turn))).toEqual(['all.tgz last-copy', 'packed last-copy'])
})

test.each([
  ['cp a.csv b', 'echo id,name > a.csv', ['b']],
  ["sed 's/,/;/' a.csv > b", 'rm a.csv', ['b']],
  ['sh convert', 'rm a.csv', ['b']],
  [{ b: '| id | name |\n| 1 | Ann Alvarez |\n| 2 | Okonkwo |' }, 'rm a.csv', ['b']],
  [{ b: 'Chapter\nAll happy projects resemble one another closely.\n' }, 'sed -i 2d thesis', ['b']],
  ['od -c store.db > b', 'printf "\\0" > store.db', ['b']],
  [{ b: 'All happy users\n' }, 'sed -i s/happy/glad/ thesis', []],
  [{ b: 'name: Ann\n' }, 'rm a.csv', []],
])('a converted copy stays once the user has dropped the text: %j, `%s`', async (work, byUser, kept) => {
  const rig = setUp({
    ...{ 'a.csv': 'id,name\n1,Ann Alvarez\n2,Okonkwo\n', convert: 'tr , = < a.csv > b', 'store.db': '\0rows' },
    thesis: 'Title\nAll happy projects resemble one another closely.\n',
  })
  const turn = await rig.steps(work)
  rig.shell(byUser)
  expect(unticked(await rig.plan(turn))).toEqual(kept.map((path) => `${path} last-copy`))
})

test.each([["find . -name '*.log' -exec cat {} + > found"], ['grep -rh only --exclude=found > found']])(
  'a search of all folders reads the logs too: %s',
  async (search) => {
    const rig = setUp({ '.gitignore': 'logs/', 'logs/app.log': 'only copy\n' })
    await sleep(60)
    expect(unticked(await rig.plan(await rig.steps(search, "find . -name '*.log' -delete")))).toEqual([
      'found last-copy',
    ])
  },
)
