// Caution about last copies must not keep Undo from taking back an ordinary turn.
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { setUp } from '../workspace.fixture.ts'
import { unticked } from './plan.fixture.ts'

const PROJECT = {
  ...{
    '.gitignore': 'dist/\nlogs/\ndata/\ntmp/',
    'dist/a.js': 'old',
    'logs/app.log': '',
    'data/dev.db': '1',
    'tmp/a': '1',
  },
  'src/a.js': 'let a = 1\n',
  'schema.json': '{ "user": ["name", "email"] }',
  'gen.js': `const { user } = require('./schema.json')
    fs = require('fs'); fs.writeFileSync('src/types.js', user.map((name) => 'export const user_' + name).join('\\n'))`,
  'package.json': JSON.stringify({
    scripts: { gen: 'node gen.js', build: 'rm -rf dist && mkdir dist && cp src/*.js dist/' },
  }),
  Makefile: '.PHONY: gen clean\nOUT = none\nall: gen\ngen:\n\tdate > version.h\nclean:\n\trm -rf $(OUT)\n',
}

test.each([
  // On a busy machine npm takes long, and a long command must name what it writes.
  [['npm run -s gen # types.js', 'npm run -s build']],
  [['npm run -s gen && npm run -s build # types.js']],
  [['node gen.js', 'echo line | tee -a l*/app.log d*a/dev.db; rm -r tmp/*']],
  [['for name in b c; do echo "export const $name" > src/$name.js; done', 'rm -rf dist']],
  [['mkdir pkg; cd pkg; npm init -y # pkg', 'rm -rf dist']],
  [[`node -e "fs.rmSync('src/gen', { force: true }); fs.writeFileSync('src/gen', Date())"`]],
  [['make -s gen']],
  [['make -s']],
  [[{ '../change.sh': 'sed -i "s/let/const/; s/1/$((6 * 7))/" src/a.js' }, 'sh ../change.sh', 'rm ../change.sh']],
  [['mkdir ../start; seq 3 > ../start/a', 'cp -r ../start pkg && rm -rf ../start']],
  [['cat dist/a.js logs/app.log', { 'src/b.js': 'new file' }, 'npm run -s build; rm logs/app.log']],
])('all of it goes back: %j', async (calls) => {
  const rig = setUp(PROJECT)
  await sleep(60)
  const plan = await rig.plan(await rig.steps(...calls))
  expect([plan.files.length > 0, unticked(plan)]).toEqual([true, []])
})

test.each([
  [['mv ../mine ../work', 'rev ../work > made; rm ../work']],
  [['rev ../mine > ../work', 'rm ../mine', 'cp ../work made; rm ../work']],
  [['mkdir ../work; rev d*/dev.db | md5sum > ../work/a', 'cp ../work/a made; rm -r ../work', 'rm -r data']],
  [['sh -c "seq 3" > ../work', 'true -c "DROP TABLE orders"', 'cp ../work made; rm ../work'], 'unseen-removal'],
  [[{ '../mine': 'only\nmore\n' }, 'cp ../mine made; rm ../mine']],
])("a temporary file does not hide that the user's text went through it: %j", async (calls, reason = 'last-copy') => {
  const rig = setUp({ ...PROJECT, '../mine': 'only\n' })
  await sleep(60)
  expect(unticked(await rig.plan(await rig.steps(...calls)))).toEqual([`made ${reason}`])
})
