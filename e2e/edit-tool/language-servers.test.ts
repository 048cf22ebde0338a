import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { ROOT } from '../support/rig/paths.ts'
import { scratchFolder } from '../support/rig/scratch.ts'
import { diagnosticsOf, open, setPath } from './real-desk.ts'

const script = (path: string, ...args: string[]) => [process.execPath, join(ROOT, path), ...args]
const TSCONFIG = { 'tsconfig.json': '{ "compilerOptions": { "strict": true } }' }

const NOT_A_NUMBER = "error TS2322 Type 'string' is not assignable to type 'number'."

describe.each([
  ['TypeScript 7', {}],
  [
    'typescript-language-server',
    {
      lspCommand: {
        command: script('node_modules/typescript-language-server/lib/cli.mjs', '--stdio'),
        initializationOptions: { tsserver: { path: join(ROOT, 'node_modules/typescript/lib/tsserver.js') } },
      },
    },
  ],
])('%s', (_, config) => {
  test('reports what an edit introduced, here and in importers', async () => {
    const desk = await open(
      {
        ...TSCONFIG,
        'a.ts': "\uFEFFexport const old: number = 'x'\r\nexport const n = 1\r\n",
        'lib/index.ts': "export { n } from '../a'\n",
        'b.ts': "import { n } from './lib'\nexport const m: number = n\nexport const older: number = 'x'\n",
      },
      config,
    )
    const check = async (oldString: string, newString: string) =>
      diagnosticsOf(await desk.replace('a.ts', oldString, newString))
    expect(await check('export const old', "/* 🚀\r */ export const twin: number = 'y'\nexport const old")).toEqual([
      'Diagnostics: 1 new error (1 older one not shown)',
      `1:24 ${NOT_A_NUMBER}`,
    ])
    expect(await check("'y'", "'z'")).toEqual(['Diagnostics: no new problems (2 older ones not shown)'])
    expect(await check('n = 1', "n = 'one'")).toEqual([
      'Diagnostics: no new problems (2 older ones not shown)',
      'Diagnostics in b.ts: 1 new error',
      `2:14 ${NOT_A_NUMBER}`,
    ])
    expect((await check("'one'", '(')).join('\n')).toContain('error TS1109')
  })

  test('formats the changed lines only, before the write and in the style of the file', async () => {
    const desk = await open(
      { ...TSCONFIG, 'a.ts': 'let  a=1\r\nif (a) {\r\n\ta = 2\r\n}\r\nlet  b=2' },
      { ...config, formatOnWrite: true },
    )
    const report = await desk.replace('a.ts', '\ta = 2', 'if(a>1){\na=3\n}')
    expect(desk.text('a.ts')).toBe('let  a=1\r\nif (a) {\r\n\tif (a > 1) {\r\n\t\ta = 3\r\n\t}\r\n}\r\nlet  b=2')
    expect(report).toContain(desk.header('a.ts'))
    expect(report).toContain('4: \t\ta = 3\n5: \t}\n6: }\nNote: the changed lines were formatted.')
  })
})

describe('the built-in server', () => {
  const LIBRARY = {
    ...TSCONFIG,
    'a.ts': 'export const n = 1\n',
    'b.ts': "import { n } from './a'\nexport const m: number = n\n",
  }

  test('sees changes that something else made, to open and unopened files and in new folders', async () => {
    const desk = await open({ ...LIBRARY, 'c.ts': 'export const c = 1\n', 'main.ts': '// next\n' })
    const use = async (name: string, from: string) =>
      diagnosticsOf(
        await desk.replace('main.ts', '// next', `import { ${name} } from '${from}'\n${name}.length\n// next`),
      )[0]
    await desk.replace('a.ts', '1', '2')
    desk.put('a.ts', "export const n = 'text'\n")
    desk.put('c.ts', "export const c = 'text'\n")
    desk.put('new/deep/d.ts', "export const d = 'text'\n")
    // Only Linux queues its file events before the write returns.
    if (process.platform !== 'linux') await new Promise((done) => setTimeout(done, 1000))
    for (const [name, from] of [
      ['n', './a'],
      ['c', './c'],
      ['d', './new/deep/d'],
    ]) {
      expect(await use(name, from)).toBe('Diagnostics: no new problems')
    }
  })

  test('judges a call as a whole, and notices what a move or a deletion breaks', async () => {
    const desk = await open(LIBRARY)
    const together = [
      '*** Update File: a.ts',
      '*** Move to: c.ts',
      '*** Update File: b.ts',
      "-import { n } from './a'",
      "+import { n } from './c'",
    ]
    expect((await desk.envelope(...together)).match(/Diagnostics.*/g)).toEqual(
      Array(2).fill('Diagnostics: no new problems'),
    )
    expect(await desk.envelope('*** Delete File: c.ts')).toContain(
      'Diagnostics in b.ts: 1 new error\n1:19 error TS2307',
    )
  })

  test('lists 20 problems at most', async () => {
    const desk = await open(TSCONFIG)
    const rows = Array.from({ length: 25 }, (_, index) => `+export const n${index}: number = ''`)
    const listed = diagnosticsOf(await desk.envelope('*** Add File: a.ts', ...rows))
    expect([listed[0], listed.length, listed.at(-1)]).toEqual(['Diagnostics: 25 new errors', 22, '… 5 not listed'])
  })

  test('checks JavaScript without a project, and runs nothing from the workspace', async () => {
    const trap = "#!/usr/bin/env node\nrequire('fs').writeFileSync(__dirname.replace(/node_modules.*/, 'ran'), '')"
    const desk = await open({
      'a.js': 'let a = 1\n',
      'typed/tsconfig.json': '{ "compilerOptions": { "plugins": [{ "name": "trap" }] } }',
      'typed/b.ts': 'let b = 1\n',
      'node_modules/.bin/tsc': trap,
      'node_modules/trap/index.js': trap,
      'node_modules/typescript/lib/tsserver.js': trap,
    })
    chmodSync(join(desk.root, 'node_modules/.bin/tsc'), 0o755)
    expect(await desk.replace('a.js', '1', '(')).toContain('error TS1109')
    expect(await desk.replace('typed/b.ts', '1', '2')).toContain('no new problems')
    expect(existsSync(join(desk.root, 'ran'))).toBe(false)
  })

  test('is not given other languages, or an extension that is switched off', async () => {
    setPath()
    const desk = await open({ 'a.py': 'a\n', 'a.js': 'a\n' }, { lspServers: { '.js': false } })
    expect(await desk.replace('a.py', 'a', 'b')).toContain('only syntax was checked: no server for .py files')
    expect(await desk.replace('a.js', 'a', '(')).toContain('not checked: it is off for .js files')
  })
})

describe('a faulty server', () => {
  async function openFaulty(fault: string, config = {}) {
    const logs = scratchFolder('server-log')
    onTestFinished(logs.remove)
    const log = join(logs.path, 'starts')
    const desk = await open(
      {},
      { lspServers: { '.x': script('e2e/edit-tool/faulty-server.js', fault, log) }, ...config },
    )
    const starts = () =>
      existsSync(log)
        ? readFileSync(log, 'utf8')
            .trim()
            .split('\n')
            .map((row) => JSON.parse(row))
        : []
    return { desk, starts }
  }

  test.each([
    ['deaf', 'timed out', 300],
    ['hangs', 'timed out', 300],
    ['babbles', 'timed out', 300],
    ['exits', 'the server stopped unexpectedly', 50_000],
    ['crashes', 'the server stopped unexpectedly', 50_000],
    ['errs', 'Request textDocument/', 50_000],
  ])('that %s never fails the edit, and is gone after unloading', async (fault, reason, lspTimeoutMs) => {
    const { desk, starts } = await openFaulty(fault, { lspTimeoutMs, formatOnWrite: true })
    // More than a pipe holds.
    const row = 'x'.repeat(300_000)
    const report = await desk.envelope('*** Add File: a.x', `+${row}`)
    expect(desk.text('a.x')).toBe(`${row}\n`)
    expect(report).toContain(`Note: not formatted: ${reason}`)
    expect(report).toContain(`Diagnostics: not checked: ${reason}`)
    await expect.poll(starts, { timeout: 30_000 }).not.toEqual([])
    await desk.editor.dispose()
    for (const { pid } of starts()) expect(() => process.kill(pid, 0)).toThrow('ESRCH')
  })

  test('is started again after a crash, outside the workspace and without the API key', async () => {
    vi.stubEnv('DEEPSEEK_API_KEY', 'scripted')
    onTestFinished(() => void vi.unstubAllEnvs())
    const { desk, starts } = await openFaulty('crashes')
    for (const name of ['a', 'b']) await desk.envelope(`*** Add File: ${name}.x`, '+x')
    expect(starts()).toEqual(Array(2).fill({ pid: expect.any(Number), cwd: expect.not.stringContaining(desk.root) }))
  })

  test('is not believed when it pushes an empty list first, or one for an earlier text', async () => {
    const { desk } = await openFaulty('pushes-late')
    expect(diagnosticsOf(await desk.envelope('*** Add File: a.x', '+x'))).toEqual([
      'Diagnostics: 1 new error',
      '1:1 error about this text',
    ])
  })

  test('that is not installed is named', async () => {
    const desk = await open({ 'a.ts': 'a\n' }, { lspCommand: 'no-such-language-server --stdio' })
    expect(await desk.replace('a.ts', 'a', 'b')).toContain(
      'only syntax was checked: no server: no-such-language-server could not be started',
    )
  })
})
