// Each of these takes minutes, or all memory, unless the work is in proportion to the call and the file.
import { expect, test } from 'vitest'
import { Desk } from './editor.fixture.ts'

const LINES = 100_000
const EVERY = 20
const numbers = (count: number, step = 1) => Array.from({ length: count }, (_, n) => n * step)
const fileOf = (line: (n: number) => string) => `${numbers(LINES).map(line).join('\n')}\n`
const places = numbers(LINES / EVERY, EVERY)
const distinct = (n: number) => `  v${n}()`
const repetitive = (n: number) => (n % EVERY ? '  x' : `def f${n}`)

async function expectText(desk: Desk, call: Promise<string>, expected: string) {
  const report = await call
  expect(desk.text('f.ts') === expected, report).toBe(true)
}

test('thousands of hunks under one anchor', async () => {
  const desk = await Desk.open({ 'f.ts': `class A {\n${fileOf(distinct)}` })
  const call = desk.patch('f.ts', ...places.map((n) => `@@ class A\n-${distinct(n)}\n+  y`))
  await expectText(desk, call, `class A {\n${fileOf((n) => (n % EVERY ? distinct(n) : '  y'))}`)
})

test.each(['  ', ''])('thousands of anchored hunks that quote the same line, indented by %j', async (margin) => {
  const desk = await Desk.open({ 'f.ts': fileOf(repetitive) })
  const call = desk.patch('f.ts', ...places.map((n) => `@@ def f${n}\n-${margin}x\n+${margin}y`))
  await expectText(
    desk,
    call,
    fileOf((n) => (n % EVERY === 1 ? '  y' : repetitive(n))),
  )
})

test('thousands of sections with one stale tag, in repetitive text', async () => {
  const desk = await Desk.open({ 'f.ts': fileOf(repetitive) })
  const header = desk.header('f.ts')
  desk.put('f.ts', `new\n${fileOf(repetitive)}`)
  const call = desk.hashline(...places.map((n) => `${header}\nPUT >${n + 9}:\n+y`))
  await expectText(desk, call, `new\n${fileOf((n) => (n % EVERY === 8 ? '  x\ny' : repetitive(n)))}`)
})

test('thousands of sections that each name a block', async () => {
  const line = (n: number) => (n % 2 ? '}' : `if (a${n}) {`)
  const desk = await Desk.open({ 'f.ts': fileOf(line) })
  const header = desk.header('f.ts')
  const call = desk.hashline(...places.map((n) => `${header}\nPUT >${n + 1}*:\n+y`))
  await expectText(
    desk,
    call,
    fileOf((n) => (n % EVERY === 1 ? '}\ny' : line(n))),
  )
})

test.each([
  ['long text', (desk) => desk.replace('f.ts', 'v', 'y'.repeat(50_000), { replace_all: true }), 'would grow past'],
  ['many lines', (desk) => desk.replace('f.ts', 'v', '\n'.repeat(600), { replace_all: true }), 'would grow past'],
  ['pastes', (desk) => desk.hashline(desk.header('f.ts'), 'CUT 1.=2000', 'PUT >$\n'.repeat(LINES)), 'would grow past'],
  ['cuts', (desk) => desk.hashline(desk.header('f.ts'), 'CUT 1.=2000\n'.repeat(LINES)), 'overlap'],
  ['anchors', (desk) => desk.patch('f.ts', '@@ v0()', '@@ v\n'.repeat(5000) + '+y'), 'at most 32'],
  [
    'entries',
    (desk) => desk.edit({ file_path: 'f.ts', edits: places.map((n) => ({ diff: `@@ -${n},0 +${n} @@\n+y` })) }),
    'in one diff',
  ],
])('a call that asks for too much is refused: %s', async (_name, call, expected) => {
  const desk = await Desk.open({ 'f.ts': fileOf(distinct) })
  expect(await call(desk)).toContain(expected)
  expect(desk.text('f.ts') === fileOf(distinct)).toBe(true)
})
