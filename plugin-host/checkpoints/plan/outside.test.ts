// What a program made from something outside the workspace stays once that is lost, however the program found it.
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { afterEach, expect, test, vi } from 'vitest'
import { setUp } from '../workspace.fixture.ts'
import { unticked } from './plan.fixture.ts'

afterEach(() => vi.unstubAllEnvs())

/** The home folder lies beside the workspace. The rig's shell starts with no variables, so `withHome` sets them. */
async function setUpHome(files = {}) {
  const rig = setUp({ '../user/Downloads/bank/report.csv': 'only\n', '../inbox/a.csv': 'only\n', notes: 'one\n' })
  rig.write(files)
  vi.stubEnv('HOME', join(rig.home, 'user'))
  vi.stubEnv('INBOX', join(rig.home, 'inbox'))
  await sleep(60)
  const withHome = (command: string) =>
    rig.shell(`export HOME=${process.env.HOME} INBOX=${process.env.INBOX}; ${command}`)
  async function turn(...commands: string[]) {
    const messageId = await rig.begin()
    for (const text of commands) await rig.call(() => withHome(text), { text })
    await rig.end()
    return messageId
  }
  return { ...rig, turn }
}

const PYTHON_COPY = "open('made', 'w').write(open(source).read().upper())"
const NODE_COPY = "fs.writeFileSync('made', fs.readFileSync(source, 'utf8').toUpperCase())"
const NODE_MODULES = "const [fs, os, path] = ['fs', 'os', 'path'].map(require)"

const READERS = [
  [
    'python3 -B a.py',
    { 'a.py': `from pathlib import Path\nsource = Path.home() / 'Downloads' / "bank" / 'report.csv'\n${PYTHON_COPY}` },
  ],
  ['python3 -B a.py', { 'a.py': `import os\nsource = os.path.join(os.environ['INBOX'], 'a.csv')\n${PYTHON_COPY}` }],
  [
    'python3 -B a.py',
    {
      'a.py': `import os\nsource = os.path.join('..', 'inbox', os.listdir(os.path.join('..', 'inbox'))[0])\n${PYTHON_COPY}`,
    },
  ],
  [
    'python3 -B a.py',
    {
      'a.py': `from lib import places\nsource = places.SOURCE\n${PYTHON_COPY}`,
      'lib/places.py': "SOURCE = '../inbox/a.csv'",
    },
  ],
  [
    'node a.js',
    { 'a.js': `${NODE_MODULES}\nconst source = path.join(os.homedir(), 'Downloads/bank', 'report.csv')\n${NODE_COPY}` },
  ],
  [
    'node bin/a.js',
    {
      'bin/a.js': `${NODE_MODULES}\nconst source = require('./where')\n${NODE_COPY}`,
      'bin/where.js': "module.exports = '../inbox/a.csv'",
    },
  ],
  [
    'python3 -B a.py',
    { 'a.py': `import os,places\nsource = places.SOURCE\n${PYTHON_COPY}`, 'places.py': "SOURCE = '../inbox/a.csv'" },
  ],
  ['make -s', { Makefile: 'include paths.mk\nall:\n\trev $(FROM)/*.csv > made', 'paths.mk': 'FROM = ../inbox' }],
  ['xargs -a list.txt rev > made', { 'list.txt': '../inbox/a.csv' }],
  ['rev $INBOX/a.csv > made', {}],
  ['for file in "$INBOX"/*; do rev "$file"; done > made', {}],
  ['rev ../in*/*.csv > made', {}],
  ['ln -s ../inbox/a.csv link; true', {}, 'rev link > made'],
]

test.each(READERS)(
  'it goes while its source is there, and stays once that is deleted or changed: %s %j',
  async (command, files, next = 'true') => {
    for (const loss of [
      'rm ../inbox/* ../user/Downloads/bank/*',
      'echo new | tee ../inbox/* ../user/Downloads/bank/*',
    ]) {
      const rig = await setUpHome(files)
      const turn = await rig.turn(command, next, 'seq 3 > plain')
      expect(unticked(await rig.plan(turn))).toEqual([])
      rig.shell(loss)
      expect(unticked(await rig.plan(turn))).toEqual(['made last-copy'])
    }
  },
)

test.each([
  ['rm "$(echo xobni/.. | rev)/a.csv"'],
  ['echo vsc.a/xobni/.. | rev | xargs rm'],
  ['python3 -c "import os; os.remove(\'vsc.a/xobni/..\'[::-1])"'],
  ["node -e \"fs.unlinkSync([...'vsc.a/xobni/..'].reverse().join(''))\""],
  ['sh tool -c "DROP TABLE orders"'],
  ['sh tool --remove-source-files'],
])('it stays if a command says that it removes, and nothing is seen to go: %s', async (removal) => {
  const rig = await setUpHome({ tool: 'seq 3' })
  const plan = await rig.plan(await rig.turn('sh tool > dump', 'seq 3 > plain', removal, 'sh tool > later'))
  expect(unticked(plan)).toEqual(['dump unseen-removal'])
  expect(plan.files.find(({ path }) => path === 'dump').doubt.command).toBe(removal)
})

test('a removal that is seen, and taken back, keeps nothing', async () => {
  const rig = await setUpHome()
  const before = rig.tree()
  await rig.undo(await rig.turn('for file in note*; do rev $file > $file.out; rm $file; done'))
  expect(rig.tree()).toEqual(before)
})

test('it stays if a program that cannot be read has taken something out of a folder in the home folder', async () => {
  const rig = await setUpHome({ '../user/Desktop/scan': 'only' })
  const messageId = await rig.begin()
  await rig.call(() => rig.shell('rev ../user/Desktop/scan > made; rm ../user/Desktop/scan'), { text: 'importer' })
  await rig.end()
  expect(unticked(await rig.plan(messageId))).toEqual(['made unseen-removal'])
})

test('a command that saves to a folder in the home folder has removed nothing', async () => {
  const rig = await setUpHome({ tool: 'seq 3' })
  expect(unticked(await rig.plan(await rig.turn('sh tool > made', 'cp notes ~/Downloads/notes')))).toEqual([])
})

test('a program that names the home folder, the temporary one or a comment reads nothing there', async () => {
  const rig = await setUpHome({
    'a.js': "/* Writes. */ os = require('os'); os.homedir(); '/tmp'; '/dev/null'; console.log(1 + 1)",
  })
  const turn = await rig.turn('cd .. && cd workspace && node a.js > made')
  rig.shell('touch ../new ../user/new; rm -r ../inbox')
  expect(unticked(await rig.plan(turn))).toEqual([])
})

test('a copy of a file right beside the workspace stays once that is gone', async () => {
  const rig = await setUpHome({ '../beside': 'only' })
  expect(unticked(await rig.plan(await rig.turn('gzip -c ../beside > made', 'rm ../beside')))).toEqual([
    'made last-copy',
  ])
})
