import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { check } from 'prettier'
import { describe, expect, test } from 'vitest'
import { diagnosticsOf, install, open, PROGRAMS, putTrap, setPath } from './real-desk.ts'

describe('Pyright on PATH', () => {
  test('reports what an edit broke, in importers too, and never hides that it could not', async () => {
    setPath(PROGRAMS)
    const desk = await open({
      'shop/__init__.py': 'from .price import total as total\n',
      'shop/price.py': 'old: int = "x"\ndef total(n: int):\n    return n\n',
      'cart.py': 'from shop import total\ntotal(1)\n',
      'other.py': 'import os\nbroken: int = "x"\n',
    })
    expect(diagnosticsOf(await desk.replace('shop/price.py', 'n: int', 'n: str'))).toEqual([
      'Diagnostics: no new problems (1 older one not shown)',
      'Diagnostics in cart.py: 1 new error',
      expect.stringMatching(/^2:7 error reportArgumentType/),
    ])
    expect(await desk.replace('shop/price.py', 'def total', 'def sum_up')).toMatch(
      /Diagnostics in shop\/__init__\.py: 1 new error\n1:\d+ error .*"total" is unknown import symbol/,
    )
    expect(await desk.envelope('*** Delete File: shop/price.py')).toContain(
      'importing files: not checked: these may import what is gone: __init__.py',
    )
    expect(desk.asked).toEqual([])
  })

  test("sees the workspace's packages, and runs none of its programs", async () => {
    const desk = await open({})
    desk.put('.venv/lib/python3.12/site-packages/lib.py', 'n = 1\n')
    desk.put('pyrightconfig.json', '{}')
    for (const name of ['python', 'python3', 'node', 'pyright-langserver']) putTrap(desk.root, `.venv/bin/${name}`)
    setPath(join(desk.root, '.venv/bin'), PROGRAMS)
    expect(diagnosticsOf(await desk.write('a.py', 'from lib import n\nm: str = n\n'))).toEqual([
      'Diagnostics: 1 new error',
      expect.stringMatching(/^2:10 error reportAssignmentType/),
    ])
    expect([existsSync(join(desk.root, 'ran')), desk.asked]).toEqual([false, []])
  })

  test('that is in the workspace runs only after a yes', async () => {
    const desk = await open({})
    install(desk.root, 'pyright-langserver')
    setPath(join(desk.root, 'node_modules/.bin'))
    expect(await desk.write('a.py', 'n: str = 1\n')).toContain('only syntax was checked: the user has not allowed')
    expect(desk.asked).toEqual(['pyright-langserver'])
    desk.allowsCode = true
    expect(await desk.write('b.py', 'n: str = 1\n')).toContain('reportAssignmentType')
  })
})

describe('formatOnWrite in a Prettier project', () => {
  const OPTIONS = { semi: false, singleQuote: true }
  async function openProject(files: object) {
    const desk = await open(
      { '.prettierrc': JSON.stringify(OPTIONS), ...files },
      { formatOnWrite: true, diagnosticsOnEdit: false },
    )
    install(desk.root, 'prettier')
    return Object.assign(desk, { allowsCode: true })
  }

  test('leaves files that pass its check, also where a change reflows the lines around it', async () => {
    const desk = await openProject({ 'a.ts': `call(\n  first,\n  '${'x'.repeat(70)}',\n)\n` })
    await desk.replace('a.ts', `'${'x'.repeat(70)}'`, '"x"')
    expect(desk.text('a.ts')).toBe("call(first, 'x')\n")
    expect(await desk.write('b.ts', 'const  b = "b";')).toContain("1: const b = 'b'\nNote: the changed lines were")
    expect(await check(desk.text('b.ts'), { ...OPTIONS, parser: 'typescript' })).toBe(true)
  })

  test('formats only the changed lines of a file that was not formatted, and no ignored file', async () => {
    const desk = await openProject({ '.prettierignore': 'skip\n', 'a.ts': 'let  a=1\r\nlet b = 2\r\nlet  c=3\r\n' })
    await desk.replace('a.ts', 'b = 2', 'b="x";')
    expect(desk.text('a.ts')).toBe("let  a=1\r\nlet b = 'x'\r\nlet  c=3\r\n")
    await desk.write('skip/a.ts', 'let  a=1')
    expect(desk.text('skip/a.ts')).toBe('let  a=1')
    expect(await desk.write('bad.ts', 'let (')).toContain('Note: not formatted: prettier failed')
  })

  test('neither runs it nor formats in another style without a yes', async () => {
    const desk = Object.assign(await openProject({ 'a.ts': 'let a = 1\n' }), { allowsCode: false })
    expect(await desk.replace('a.ts', 'a = 1', 'a=2')).toContain('Note: not formatted: the user has not allowed')
    expect([desk.text('a.ts'), desk.asked]).toEqual(['let a=2\n', ['prettier']])
  })
})

describe('Bash on PATH', () => {
  const VALID = 'x=$((10#$n))\nexec 3<>file\ncase $x in\n  @(a|b)) : ;;&\nesac\n'

  test('clears a valid script that the parser fails on, and runs none of it', async () => {
    const desk = await open({})
    expect(await desk.write('a.sh', `: > '${desk.root}/ran'\n${VALID}`)).toContain('no new syntax errors')
    expect(existsSync(join(desk.root, 'ran'))).toBe(false)
    expect(await desk.write('b.sh', 'if a; then\n')).toContain('1 new error')
    expect(await desk.write('c.sh', 'cat <<END\ntext\n')).toContain('new error')
  })

  test('is not run if it is in the workspace', async () => {
    const desk = await open({})
    putTrap(desk.root, 'bin/bash')
    setPath(join(desk.root, 'bin'))
    await desk.write('a.sh', VALID)
    expect([existsSync(join(desk.root, 'ran')), desk.asked]).toEqual([false, []])
  })
})
