import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Desk } from './editor.fixture.ts'

const check = (property) => fc.assert(property, { seed: 6, numRuns: 500 })

/** A function's first line, and the rest around its body. Some hold text that stands at the margin. */
const FUNCTIONS: Record<string, (name: string) => [string, string, string]> = {
  'f.py': (name) => [`def ${name}(`, '    a,\n):\n    s = """\nmargin\n"""\n', ''],
  'f.ts': (name) => [`function ${name}() {`, '    const s = `\n}\n`\n', '}\n'],
  'f.go': (name) => [`func ${name}() {`, '', '}\n'],
  'f.c': (name) => [`void ${name}(void)`, '{\n#if A\n#endif\n', '}\n'],
  'f.rb': (name) => [`def ${name}()`, '# margin\n', 'end\n'],
  'f.md': (name) => [`## ${name}.`, '\n', ''],
}

test('a hunk under an anchor changes that block or nothing', () =>
  check(
    fc.asyncProperty(
      fc.constantFrom(...Object.keys(FUNCTIONS)),
      fc.array(fc.uniqueArray(fc.constantFrom('a();', 'b();', 'c();'), { minLength: 1 }), {
        minLength: 2,
        maxLength: 4,
      }),
      fc.nat(),
      fc.constantFrom('    ', '\t'),
      async (path, bodies, pick, quotedIndent) => {
        const at = pick % bodies.length
        const write = (all: string[][]) =>
          all
            .map((body, index) => {
              const [first, opening, closing] = FUNCTIONS[path](`f${index}`)
              return `${first}\n${opening}${body.map((line) => `    ${line}\n`).join('')}${closing}\n`
            })
            .join('')
        const desk = await Desk.open({ [path]: write(bodies) })
        const [anchor] = FUNCTIONS[path](`f${at}`)
        const report = await desk.patch(path, `@@ ${anchor}`, `-${quotedIndent}a();`, `+${quotedIndent}z();`)
        expect(report).toMatch(bodies[at].includes('a();') ? /^Updated/ : /^\[no_match\]/)
        expect(desk.text(path)).toBe(
          write(
            bodies.with(
              at,
              bodies[at].map((line) => line.replace('a', 'z')),
            ),
          ),
        )
      },
    ),
  ))

test.each([
  ['stacked anchors', '@@ class A\n@@ def g\n-        x\n+        y'],
  ['a decorator', '@@ @cached\n-        x\n+        y'],
  ['a name that a call has too', '@@ f(\n-        x\n+        y'],
])('a hunk stays in its block under %s', async (_, diff) => {
  const content = 'class A:\n    @cached\n    def f():\n        f()\nclass B:\n    def g():\n        x\n'
  const desk = await Desk.open({ 'f.py': content })
  expect(await desk.patch('f.py', diff)).toMatch(/^\[no_match\]/)
})

const straight = (text: string) =>
  text
    .replace(/[“”]/g, '"')
    .replace(/’/g, "'")
    .replace(/—/g, '-')
    .replace(/\u00A0/g, ' ')

test('after a loose match, every character that the model did not change is still that of the file', () => {
  const marks = fc.array(fc.constantFrom('“', '”', '"', '’', "'", '—', '-', '\u00A0,', ', '), {
    minLength: 1,
    maxLength: 3,
  })
  const line = fc.tuple(fc.array(marks, { minLength: 2, maxLength: 5 }), fc.constantFrom('', '  '), fc.nat())
  return check(
    fc.asyncProperty(fc.array(line, { minLength: 1, maxLength: 3 }), fc.boolean(), async (rows, asHunk) => {
      const write = (isChanged: boolean) =>
        rows.map(([gaps, tail, pick], row) => {
          const word = (index: number) => `${isChanged && index === pick % gaps.length ? 'new' : 'w'}${row}_${index}`
          return `${gaps.map((gap, index) => word(index) + gap.join('')).join('')}end${row}${tail}`
        })
      const [before, after] = [write(false), write(true)]
      const [quoted, given] = [before, after].map((lines) => lines.map((each) => straight(each).trimEnd()))
      const desk = await Desk.open({ f: `${before.join('\n')}\n` })
      const report = await (asHunk
        ? desk.patch('f', ...quoted.map((each) => `-${each}`), ...given.map((each) => `+${each}`))
        : desk.replace('f', quoted.join('\n'), given.join('\n')))
      expect(desk.text('f'), report).toBe(`${after.join('\n')}\n`)
    }),
  )
})

const SAYING = 'say("He said “hi” to me", a)'

test.each([
  ['the word between them changes', 'say("He said "yes" to me", a)', 'say("He said “yes” to me", a)'],
  ['the line goes deeper', 'if a:\n    say("He said "hi" to me", b)', 'if a:\n    say("He said “hi” to me", b)'],
  ['they are taken out', 'say("He said hi to me", a)', 'say("He said hi to me", a)'],
  ['the line is another one', 'x = "y"', 'x = "y"'],
  ['the line is split', 'say(\n    "He said "hi" to me",\n    a,\n)', 'say(\n    "He said “hi” to me",\n    a,\n)'],
])('curly quotes that were quoted straight, when %s', async (_, given, expected) => {
  const desk = await Desk.open({ f: `${SAYING}\n` })
  expect(await desk.replace('f', straight(SAYING), given)).toMatch(/^Updated/)
  expect(desk.text('f')).toBe(`${expected}\n`)
})

test('where it cannot be told which quote stays, the refusal shows the line', async () => {
  const desk = await Desk.open({ f: 'x = "say “hi”"\n' })
  expect(await desk.replace('f', 'x = "say "hi""', 'x = "say hi"')).toMatch(/^\[no_match\].*say “hi”/)
})
