import { expect, test } from 'vitest'
import { Desk } from '../editor.fixture.ts'

const ZOO = 'ant\nbee\ncat\ndog\neel\n'

test.each([
  ['range spellings', 'PUT 1:\n+a\nPUT 2-3:\n+b\nCUT 4..5', 'a\nb\n'],
  ['two insertions in one gap', 'PUT <2:\n+y\nPUT >1:\n+x\nCUT 2.=5', 'ant\nx\ny\n'],
  ['the end comes after the last line', 'PUT >$:\n+z\nPUT >5:\n+y', `${ZOO}y\nz\n`],
  ['a register pasted twice', 'CUT 1 @a\nPUT >2 @a\nPUT >$ @a', 'bee\nant\ncat\ndog\neel\nant\n'],
  ['a second section with the same numbers', 'CUT 1.=2\n[f]\nPUT 3:\n+x', 'x\ndog\neel\n'],
])('%s', async (_, operations, after) => {
  const desk = await Desk.open({ f: ZOO })
  await desk.hashline(desk.header('f'), operations.replace('[f]', desk.header('f')))
  expect(desk.text('f')).toBe(after)
})

test.each([
  ['PUT 0:\n+x', 'out_of_range'],
  ['PUT >0:\n+x', 'out_of_range'],
  ['PUT 1:', 'syntax'],
  ['PUT 1:\nx', 'syntax'],
  ['PUT 1:\n+x\n\n+y', 'syntax'],
  ['PUT 1:\n+x\nPUT 1:\n+y', 'syntax'],
  ['CUT 1.=3\nPUT >1:\n+x', 'syntax'],
  ['CUT 1\nPUT 3.=4', 'syntax'],
  ['PUT >2 @a\nCUT 1 @a', 'syntax'],
  ['PUT 1:\n+x\nREM', 'syntax'],
  ['REM\nMV g', 'syntax'],
  ['MV f g', 'syntax'],
  ['MV g:', 'syntax'],
  ['PUT 1:\n+ant', 'no_change'],
  ['CUT 1*', 'syntax'],
  ['', 'syntax'],
])('refuses %j', async (operations, code) => {
  const desk = await Desk.open({ f: ZOO })
  expect(await desk.hashline(desk.header('f'), operations)).toContain(`[${code}] in f`)
})

test.each([
  ['', 'PUT >$:\n+z\nPUT <1:\n+y', 'y\nz\n'],
  ['if a:\n if b:\n  c\n', 'PUT >1*:\n+z\nPUT >2*:\n+ y\nPUT >3:\n+  x', 'if a:\n if b:\n  c\n  x\n y\nz\n'],
])('insertions that meet in %j stay next to what they name', async (before, operations, after) => {
  const desk = await Desk.open({ 'f.py': before })
  await desk.hashline(desk.header('f.py'), operations)
  expect(desk.text('f.py')).toBe(after)
})

test('a tag belongs to one file, and a wrapper that is opened must be closed', async () => {
  const desk = await Desk.open({ f: ZOO, g: 'other\n' })
  expect(await desk.hashline(desk.header('g').replace('g', 'f'), 'CUT 1')).toMatch(/^\[not_read\]/)
  expect(await desk.hashline('*** Begin Patch', desk.header('f'), 'CUT 1')).toContain('cut off')
})

test('named registers last for the session, and the unnamed one for the call', async () => {
  const desk = await Desk.open({ f: ZOO, g: 'top\n' })
  await desk.hashline(desk.header('f'), 'CUT 1 @a', 'CUT 2', desk.header('g'), 'PUT >$')
  expect(await desk.hashline(desk.header('g'), 'PUT <1')).toContain('The unnamed register is empty')
  await desk.hashline(desk.header('g'), 'PUT <1 @a')
  expect(desk.text('g')).toBe('ant\ntop\nbee\n')
})

test('what was shown adds up over reads, and carries over edits', async () => {
  const desk = new Desk({})
  desk.put('f', Array.from({ length: 30 }, (_, index) => `row ${index + 1}\n`).join(''))
  await desk.read('f', { limit: 5 })
  await desk.read('f', { offset: 20, limit: 2 })
  await desk.hashline(desk.header('f'), 'CUT 1.=3')
  expect(await desk.hashline(desk.header('f'), 'CUT 17.=19')).toContain('not been shown line 19')
  expect(await desk.hashline(desk.header('f'), 'CUT 17.=18')).toMatch(/^Updated/)
})

test('a stale refusal carries what a retry needs', async () => {
  const desk = await Desk.open({ f: ZOO })
  const old = desk.header('f')
  desk.put('f', `top\n${ZOO.replace('cat', 'CAT')}`)
  const refusal = await desk.hashline(old, 'PUT 3:', '+cow')
  expect(refusal).toContain(`${desk.header('f')}\n1: top\n2: ant\n3: bee\n4: CAT`)
  expect(await desk.hashline(desk.header('f'), 'REM')).toMatch(/^\[stale\]/)
  await desk.hashline(desk.header('f'), 'PUT 4:', '+cow')
  expect(desk.text('f')).toBe(`top\n${ZOO.replace('cat', 'cow')}`)
})

test('an earlier tag still works after an edit elsewhere, and says where the lines went', async () => {
  const desk = await Desk.open({ f: ZOO })
  const old = desk.header('f')
  await desk.hashline(old, 'PUT <1:', '+top')
  expect(await desk.hashline(old, 'PUT 4:', '+doe')).toContain('Note: line 4 had moved to line 5.')
  expect(await desk.hashline(old, 'MV g')).toMatch(/^\[stale\]/)
})

test.each([
  ['a window that now occurs twice', 'f', ZOO, ZOO + ZOO, 'CUT 3'],
  ['a block that has grown', 'f.py', 'def a():\n  b\n\nc\n', 'def a():\n  b\n\n  more\nc\n', 'CUT 1*'],
])('does not recover %s', async (_, path, seen, live, operation) => {
  const desk = await Desk.open({ [path]: seen })
  const old = desk.header(path)
  desk.put(path, live)
  expect(await desk.hashline(old, operation)).toMatch(/^\[stale\]/)
})

test('rows are written as given, with a warning if they look like a slip', async () => {
  const desk = await Desk.open({ f: 'a {\n  b\n}\n' })
  const report = await desk.hashline(desk.header('f'), 'PUT 2:', '+  c', '+}')
  expect(desk.text('f')).toBe('a {\n  c\n}\n}\n')
  expect(report).toContain('check PUT 2: its last row repeats the line below, and it changes the balance of braces')
})
