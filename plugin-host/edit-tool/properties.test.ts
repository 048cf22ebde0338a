import { createPatch } from 'diff'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Desk } from './editor.fixture.ts'
import { findText, LineSearch } from './match/search.ts'
import { Revision } from './text/revision.ts'
import { Text } from './text/text.ts'

const check = (property, numRuns = 400) => fc.assert(property, { seed: 6, numRuns })

// Few and awkward lines, so that twins and look-alikes of syntax are common.
const line = fc.constantFrom(
  ...[
    'a',
    'b',
    'c',
    '',
    ' ',
    '  a',
    '\ta',
    'a ',
    '}',
    '-- x',
    '++ y',
    '@@',
    '@@ a',
    '*** End Patch',
    '*** End of File',
  ],
  ...['*** Delete File: f', '\\ x', '1: a', '[f#00000000]', 'REM', '“é”', '🚀', 'x\ry', 'x\u2028y', '$&'],
)
const lines = fc.array(line, { maxLength: 14 })
const ending = fc.constantFrom('\n', '\r\n')
const bom = fc.constantFrom('', '\uFEFF')
const text = fc.tuple(lines, fc.boolean()).map(([rows, final]) => rows.join('\n') + (final && rows.length ? '\n' : ''))
const mixedText = fc
  .tuple(fc.array(fc.tuple(line, ending), { maxLength: 14 }), line)
  .map((parts) => parts.flat(2).join(''))
const toLf = (content: string) => content.replaceAll('\r\n', '\n')

test('a generated diff applies back exactly, in both patch modes', () =>
  check(
    fc.asyncProperty(
      text,
      text,
      fc.nat(4),
      bom,
      ending,
      fc.boolean(),
      async (before, after, context, mark, eol, wrap) => {
        fc.pre(before !== after)
        const dress = (content: string) => mark + content.replaceAll('\n', before.includes('\n') ? eol : '\n')
        const diff = createPatch('f', before, after, '', '', { context }).replace(/^[^]*?\n(?=@@)/, '')
        const desk = await Desk.open({ f: dress(before) })
        const report = await (wrap ? desk.envelope('*** Update File: f', diff) : desk.patch('f', diff))
        expect(desk.text('f'), `${diff}\n${report}`).toBe(dress(after))
      },
    ),
    2000,
  ))

test('an exact replace equals a splice of the text, and leaves the bytes around it alone', () =>
  check(
    fc.asyncProperty(
      bom,
      mixedText,
      fc.nat(),
      fc.nat(20),
      text,
      fc.boolean(),
      async (mark, content, at, length, insert, all) => {
        const units = content.match(/\r\n|[^]/gu) ?? []
        const from = at % (units.length || 1)
        const [head, middle, tail] = [[0, from], [from, from + 1 + length], [from + 1 + length]].map((range) =>
          units.slice(...range).join(''),
        )
        const [plain, needle] = [toLf(content), toLf(middle)]
        fc.pre(needle !== '' && needle !== insert)
        const desk = await Desk.open({ f: mark + content })
        const report = await desk.replace('f', needle, insert, { replace_all: all })

        if (!all && plain.indexOf(needle) !== plain.lastIndexOf(needle))
          return void expect(report).toMatch(/^\[ambiguous\]/)
        // A lone CR that comes to stand before an LF reads as a line ending from then on.
        const spliced = plain.replaceAll(needle, () => insert)
        fc.pre(!spliced.includes('\r\n'))
        expect(toLf(desk.text('f')), report).toBe(mark + spliced)
        // Where whole lines go, the ending that follows the match goes with them, and the line above keeps its own.
        const rest = tail.replace(/^\r?\n/, '')
        if (!all) expect([desk.text('f').startsWith(mark + head), desk.text('f').endsWith(rest)]).toEqual([true, true])
      },
    ),
    3000,
  ))

test('hashline operations in any order equal splices of the tagged lines, also after the file has grown above', () =>
  check(
    fc.asyncProperty(
      fc.array(fc.tuple(fc.constantFrom('keep', 'cut', 'put', 'before', 'after'), line, fc.nat()), { minLength: 1 }),
      fc.nat(3),
      async (plan, grown) => {
        const named = (index: number) => `line ${index + 1}`
        const operations = plan.flatMap(([kind, row, order], index) => {
          const header = { cut: 'CUT #', put: 'PUT #.=#:', before: 'PUT <#:', after: 'PUT >#:' }[kind]?.replaceAll(
            '#',
            index + 1,
          )
          return header ? [{ order, text: kind === 'cut' ? header : `${header}\n+${row}` }] : []
        })
        fc.pre(operations.length > 0)
        const original = plan.map((_, index) => `${named(index)}\n`).join('')
        const desk = await Desk.open({ f: original })
        const header = desk.header('f')
        desk.put('f', 'new\n'.repeat(grown) + original)
        await desk.hashline(header, ...operations.sort((a, b) => a.order - b.order).map((each) => each.text))

        const expected = plan.flatMap(
          ([kind, row], index) =>
            ({ keep: [named(index)], cut: [], put: [row], before: [row, named(index)], after: [named(index), row] })[
              kind
            ],
        )
        expect(desk.text('f')).toBe('new\n'.repeat(grown) + expected.map((row) => `${row}\n`).join(''))
      },
    ),
  ))

test('a refusal changes nothing, and a success changes something', async () => {
  const path = fc.constantFrom('f', 'g', 'h')
  const row = fc.tuple(fc.constantFrom(' ', '-', '+'), line).map((parts) => parts.join(''))
  const rows = fc.array(fc.oneof({ arbitrary: row, weight: 9 }, line), { maxLength: 3 })
  const section = fc.oneof(
    fc.tuple(path, rows).map(([name, body]) => [`*** Update File: ${name}`, ...body]),
    fc.tuple(path, path).map(([from, to]) => [`*** Update File: ${from}`, `*** Move to: ${to}`]),
    fc.tuple(path, line).map(([name, content]) => [`*** Add File: ${name}`, `+${content}`]),
    path.map((name) => [`*** Delete File: ${name}`]),
  )
  const operation = fc
    .tuple(
      fc.constantFrom('PUT #:\n+x', 'PUT >#:\n+x', 'CUT #.=5 @r', 'CUT #*', 'PUT <# @r', 'REM', 'MV h', '[g]'),
      fc.nat(8),
    )
    .map(([shape, number]) => [shape.replace('#', String(number))])
  const call = fc.oneof(
    fc.array(section, { maxLength: 4 }).map((parts) => ['*** Begin Patch', ...parts.flat(), '*** End Patch']),
    fc.array(operation, { maxLength: 4 }).map((parts) => ['[f]', ...parts.flat()]),
  )
  const seen = { refused: 0, undone: 0, applied: 0 }
  await check(
    fc.asyncProperty(mixedText, mixedText, call, fc.nat(4), async (f, g, input, failingStep) => {
      const desk = await Desk.open({ f, g })
      const before = desk.tree
      let steps = 0
      desk.onStep = (_, undoing) => {
        if (!undoing && steps++ === failingStep) throw new Error('disk full')
      }
      const report = await desk.hashline(
        ...input.map((each) => (/^\[[fg]\]$/.test(each) ? desk.header(each[1]) : each)),
      )
      const refused = report.startsWith('[')
      seen[!refused ? 'applied' : steps > 1 ? 'undone' : 'refused']++
      if (!refused) return void (report.includes('Moved') || expect(desk.tree).not.toEqual(before))
      expect(desk.tree).toEqual(before)
      expect(desk.memory.registers.size).toBe(0)
      expect(report).toContain('No files were changed.')
    }),
    3000,
  )
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(10)
})

test('a quotation in any other indentation gives the edit in the indentation of the file', () => {
  const unit = fc.constantFrom('\t', '  ', '    ')
  return check(
    fc.asyncProperty(
      unit,
      unit,
      fc.nat(2),
      fc.array(fc.nat(3), { minLength: 1, maxLength: 5 }),
      async (actual, quoted, base, depths) => {
        const write = (indent: string, shift: number, rows: [number, string][]) =>
          rows.map(([depth, words]) => indent.repeat(shift + depth) + words).join('\n')
        const old: [number, string][] = [
          [0, 'if (a) {'],
          [1, 'go()'],
          [0, '}'],
        ]
        const revised = old.toSpliced(
          2,
          0,
          ...depths.map((depth, index): [number, string] => [depth, `step${index}()`]),
        )
        const desk = await Desk.open({ f: `${write(actual, base, old)}\n` })
        fc.pre(actual !== quoted || base > 0)
        await desk.replace('f', write(quoted, 0, old), write(quoted, 0, revised))
        expect(desk.text('f')).toBe(`${write(actual, base, revised)}\n`)
      },
    ),
  )
})

test('new lines under a quotation without its margin take the margin and the unit of the file', () => {
  const unit = fc.constantFrom('\t', '  ', '    ')
  return check(
    fc.asyncProperty(unit, unit, fc.nat(2), ending, fc.boolean(), async (actual, quoted, depth, eol, asHunk) => {
      const margin = actual.repeat(depth)
      const file = (...more: string[]) => ['top', `${actual}one`, `${margin}a `, `${margin}b`, ...more, ''].join(eol)
      const desk = await Desk.open({ f: file() })
      const added = ['if c:', `${quoted}d`]
      if (asHunk) await desk.patch('f', ' a', ' b', ...added.map((row) => `+${row}`))
      else await desk.replace('f', 'a\nb', ['a', 'b', ...added].join('\n'))
      expect(desk.text('f')).toBe(file(`${margin}if c:`, `${margin}${actual}d`))
    }),
  )
})

test('both searches agree with a plain scan, in repetitive text too', () => {
  const run = fc.tuple(fc.nat(300), fc.constantFrom('', 'b')).map(([count, end]) => 'a'.repeat(count) + end)
  const runs = (maxLength: number) => fc.array(run, { minLength: 1, maxLength }).map((parts) => `${parts.join('')}b`)
  check(fc.property(runs(8), runs(2), (haystack, needle) => findText(haystack, needle) === haystack.indexOf(needle)))

  const letters = (maxLength: number) => fc.array(fc.constantFrom('a', 'b'), { minLength: 1, maxLength })
  check(
    fc.property(letters(30), fc.array(letters(4), { minLength: 12 }), (haystack, needles) => {
      const search = new LineSearch(haystack)
      for (const needle of needles) {
        const plain = [...haystack.keys()].filter((at) =>
          needle.every((item, offset) => haystack[at + offset] === item),
        )
        expect(search.find(needle)).toEqual(plain)
      }
    }),
  )
})

test("a revision's lines start where a fresh reading of its text finds them", () =>
  check(
    fc.property(
      bom,
      mixedText,
      fc.array(fc.oneof(line, bom)),
      fc.nat(),
      fc.nat(),
      fc.boolean(),
      (mark, content, added, at, length, finalNewline) => {
        const base = new Text(mark + content)
        const start = at % (base.count + 1)
        const end = start + (length % (base.count - start + 1))
        const revised = new Revision(base).rewrite({ edits: [{ start, end, lines: added }], finalNewline }).text
        expect(revised.starts).toEqual(new Text(revised.raw).starts)
      },
    ),
    3000,
  ))
