// Calls that are nearly right, on files as people save them. FORGE_RUNS and FORGE_SEED make it a longer search.
import { createPatch } from 'diff'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Desk } from './editor.fixture.ts'

const numRuns = Number(process.env.FORGE_RUNS ?? 1500)
const seed = Number(process.env.FORGE_SEED ?? 9)

const FRAGMENTS = [
  ...['', ' ', '\t', '\r', '\n', '\r\n', '\uFEFF', '\u00A0', '\u2028', '\0', '\uD83D', '🚀', '“', '—', '$&', '\\'],
  ...['{', '}', '(', ')', '[', ']', '"', "'", '"""', '`', '${', '/', '/*', '//', '#', '# ', '```', '---', ':', '<!--'],
  ...['+', '-', '*', '>', '<', '$', '.=', '0', '3', '99999999999999999999', ' @a', '@@', '@@ ', '@@ -2,0 +2 @@'],
  ...['*** End of File', '*** End Patch', '*** Move to: g', '*** Add File: g', '\\ No newline at end of file'],
  ...['--- a/f', '+++ b/f', "<<'EOF'", 'PUT 1:', 'CUT 2', 'PUT >$', 'MV g'],
]
const fragment = fc.constantFrom(...FRAGMENTS)
const inLine = fc.constantFrom(...FRAGMENTS.filter((text) => !/[\n\0]|\r$/.test(text) && text.isWellFormed()))
const indent = fc.constantFrom('', '', '  ', '    ', '\t', '\t\t', ' \t')

/** Most lines hold a name of their own, such as `«3»`, by which they can be followed through an edit. */
const file = fc
  .record({
    bom: fc.constantFrom('', '', '\uFEFF'),
    rows: fc.array(fc.tuple(indent, inLine, fc.nat(4), inLine, fc.constantFrom('\n', '\n', '\r\n')), { minLength: 1 }),
    final: fc.boolean(),
  })
  .map(({ bom, rows, final }) => {
    const lines = rows.map(([margin, head, named, tail], at) => margin + (named ? `${head}«${at}»${tail}` : ''))
    const endings = rows.map((row, at) => (final || at < rows.length - 1 ? row[4] : ''))
    return { bom: lines[0].startsWith('\uFEFF') ? '\uFEFF' : bom, lines, endings }
  })

const layouts = [
  (line: string) => line,
  (line: string) => line,
  (line: string) => line.trimEnd(),
  (line: string) => line.replaceAll('\t', '    '),
  (line: string) => line.replace(/^( {2}|\t)/, ''),
  (line: string) => line.replaceAll('“', '"'),
]
const change = fc.record({
  at: fc.nat(),
  length: fc.nat(3),
  context: fc.nat(2),
  added: fc.array(
    fc.tuple(indent, inLine).map((parts) => parts.join('')),
    { maxLength: 3 },
  ),
  layout: fc.constantFrom(...layouts),
})
const slips = fc.array(fc.tuple(fc.nat(), fc.nat(3), fragment), { maxLength: 3 })
const mistype = (text: string, slipped) =>
  slipped.reduce((typed, [place, dropped, insert]) => {
    const at = place % (typed.length + 1)
    return typed.slice(0, at) + insert + typed.slice(at + dropped)
  }, text)

/** Each form gives its arguments, and says which lines they could be taken to change. */
const FORMS = {
  replace({ path, lines, start, end, quoted, revised, context, type }) {
    const around = (all: string[], to: number) => all.slice(Math.max(0, start - context), to + context).join('\n')
    const needle = type(around(quoted, end))
    // A quoted newline that is not given back joins two lines, as asked.
    const kept = needle.endsWith('\n') ? '\n' : ''
    const args = {
      file_path: path,
      old_string: needle,
      new_string: around(revised, end + revised.length - lines.length) + kept,
    }
    const flat = `${lines.join('\n')}\n`
    const sought = needle.replaceAll('\r\n', '\n').replace(/^\uFEFF(?=[^])/, '')
    const lineAt = (offset: number) => flat.slice(0, offset).split('\n').length - 1
    const found = flat.indexOf(sought)
    const isHit = (at: number) => found >= 0 && at >= lineAt(found) && at <= lineAt(found + sought.length)
    return { args, mayChange: (at: number) => isHit(at) || needle.includes(`«${at}»`) }
  },
  patch(
    { path, quoted, revised, context, type },
    wrap = (diff: string): object => ({ file_path: path, edits: [{ diff }] }),
  ) {
    const [before, after] = [quoted, revised].map((rows) => rows.map((row) => `${row}\n`).join(''))
    const hunks = createPatch(path, before, after, '', '', { context }).replace(/^[^]*?\n(?=@@)/, '')
    const diff = type(context === 1 ? hunks.replace(/^@@.*/gm, '@@') : hunks)
    const removed = diff.split('\n').filter((row) => row.startsWith('-'))
    return { args: wrap(diff), mayChange: (at: number) => removed.some((row) => row.includes(`«${at}»`)) }
  },
  envelope: (edit) =>
    FORMS.patch(edit, (diff) => ({ input: `*** Begin Patch\n*** Update File: ${edit.path}\n${diff}\n*** End Patch` })),
  hashline({ header, start, end, added, context, type }) {
    const target = [`${start + 1}.=${end}`, `>${start + 1}`, `${start + 1}*`][context]
    const body = type(added.length ? `PUT ${target}:\n+${added.join('\n+')}` : `CUT ${target} @a\nPUT >$ @a`)
    const named = [...body.matchAll(/^(?:PUT|CUT) +(\d+)(\*)?(?:[ .=-]+(\d+))?/gm)]
    const covers = (line: number) =>
      named.some(([, first, star, last = star ? Infinity : first]) => line >= Number(first) && line <= Number(last))
    return { args: { input: `${header}\n${body}` }, mayChange: (at: number) => covers(at + 1) }
  },
}

/** With no failing disk, `io` can only be a bug that was caught. */
const isRefusal = (report: string) => /^\[(?!io)\w+\][^]*No files were changed\. \S/.test(report)

test.each(Object.keys(FORMS))(
  'a mistyped %s is refused clearly, or keeps the bytes of all other lines',
  async (form) => {
    const path = fc.constantFrom('f.ts', 'f.py', 'f.md', 'f.rs', 'f.yml')
    const seen = { refused: 0, applied: 0 }
    await fc.assert(
      fc.asyncProperty(path, file, change, slips, async (path, { bom, lines, endings }, edit, slipped) => {
        const desk = await Desk.open({ [path]: bom + lines.map((line, at) => line + endings[at]).join('') })
        const before = desk.tree
        const start = edit.at % lines.length
        const end = Math.min(lines.length, start + edit.length)
        const quoted = lines.map(edit.layout)
        const revised = quoted.toSpliced(start, end - start, ...edit.added)
        const type = (text: string) => mistype(text, slipped)
        const header = desk.header(path)
        const { args, mayChange } = FORMS[form]({ ...edit, path, header, lines, start, end, quoted, revised, type })

        const report = await desk.edit(args)
        const about = `${JSON.stringify([before[path].toString(), args, desk.text(path)])}\n${report}`
        seen[report.startsWith('[') ? 'refused' : 'applied']++
        if (report.startsWith('[')) {
          expect(isRefusal(report) && Buffer.byteLength(report) <= 2000, about).toBe(true)
          return void expect(desk.tree).toEqual(before)
        }
        const after = desk.text(path) ?? desk.text(Object.keys(desk.tree)[0])
        expect(after.startsWith(bom), about).toBe(true)
        let rest = `\n${after.slice(bom.length).replace(bom ? /^/ : /^\uFEFF/, '')}`
        for (const [at, line] of lines.entries()) {
          if (!line.includes('«') || mayChange(at)) continue
          // The last line has the ending that the request leaves the file with.
          const isLast = !endings[at] || rest.endsWith(`\n${line}`) || (!bom && line.startsWith('\uFEFF'))
          const found = rest.indexOf(isLast ? line.replace(/^\uFEFF/, '') : `\n${line}${endings[at]}`)
          expect(found, `line ${at + 1} of ${about}`).not.toBe(-1)
          rest = rest.slice(found + 1)
        }
      }),
      { seed, numRuns },
    )
    expect(Math.min(seen.refused, seen.applied)).toBeGreaterThan(numRuns / 20)
  },
)

test('arguments of any shape are refused clearly, or applied', () => {
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('f', 'g', 'a', 'create', 'delete', '-a\n+b'))
  const some = (names: string[], each) => fc.dictionary(fc.constantFrom(...names), each, { maxKeys: 4 })
  const entries = fc.array(some(['op', 'diff', 'rename'], value), { maxLength: 3 })
  const names = ['file_path', 'path', 'old_string', 'new_string', 'replace_all', 'edits', 'input']
  const args = fc.oneof(
    value,
    some(names, value),
    entries.map((edits) => ({ file_path: 'f', edits })),
  )
  return fc.assert(
    fc.asyncProperty(args, async (given) => {
      const desk = await Desk.open({ f: 'a\n' })
      const report = await desk.edit(given)
      if (report.startsWith('['))
        expect([isRefusal(report), desk.tree], report).toEqual([true, { f: Buffer.from('a\n') }])
      else expect(desk.tree).not.toEqual({ f: Buffer.from('a\n') })
    }),
    { seed, numRuns },
  )
})
