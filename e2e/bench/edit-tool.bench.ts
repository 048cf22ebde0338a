// Whole tool calls through real DSH's tool runtime, timed inside DSH, with the default configuration.
// No turn is running, so neither tool waits for a checkpoint.
import { createHash } from 'node:crypto'
import { checkSyntax } from '../../plugin-host/edit-tool/syntax/check-syntax.ts'
import { newBudget } from '../../plugin-host/edit-tool/syntax/trees.ts'
import { Revision } from '../../plugin-host/edit-tool/text/revision.ts'
import { Text } from '../../plugin-host/edit-tool/text/text.ts'
import { envelope, openSession, putFiles, tagIn } from '../edit-tool/driver.ts'
import { startDsh } from '../edit-tool/shared-dsh.ts'
import { interleave, printTable, type Row, SEED } from './measure.ts'

const QUOTED_LINES = 10
const { dsh, close } = await startDsh()

/** 63 characters with its newline. */
function lineOf(index: number) {
  const digest = createHash('sha256').update(`${SEED} ${index}`).digest('hex')
  return `${index % 3 ? '\t\t' : '\t'}const v${digest.slice(0, 12)} = load("${digest.slice(12)}`.slice(0, 60) + '")'
}

async function timed(call: Promise<{ ms: number; text: string }>, expected: RegExp) {
  const { ms, text } = await call
  if (!expected.test(text)) throw new Error(`Expected ${expected}, but the tool said: ${text}`)
  return ms
}

async function editRows(
  count: number,
  targets: { exact: number; other: number; hashline: number } | undefined,
  rounds: number,
) {
  const lines = Array.from({ length: count }, (_, index) => lineOf(index))
  const content = `${lines.join('\n')}\n`
  const first = Math.floor(count * 0.8)
  const quoted = lines.slice(first, first + QUOTED_LINES)
  const revised = quoted.with(5, `${quoted[5]} // changed`)
  const wrong = quoted.with(5, quoted[5].replace('load', 'lead'))
  const replace = (before: string[], after: string[]) => ({
    file_path: 'a.txt',
    old_string: before.join('\n'),
    new_string: after.join('\n'),
  })
  const spaced = (rows: string[]) => rows.map((row) => row.replaceAll('\t', '  '))
  const put = (tag: string) => ({
    input: `[a.txt#${tag}]\nPUT ${first + 1}.=${first + QUOTED_LINES}:\n+${revised.join('\n+')}`,
  })

  const session = await openSession(dsh)
  await session.drive('addStockEdit')
  let calls = 0
  const contender =
    (tool: string, args: (tag: string) => object, expected: RegExp, addedAbove?: string) => async () => {
      // Each call gets a text of its own, so that no tag is remembered from the one before.
      const text = `${content}// ${calls++}\n`
      putFiles(session.folder, [['a.txt', text]])
      const tag = tagIn((await session.read('a.txt', { offset: first, limit: 20 })).text)
      if (addedAbove) putFiles(session.folder, [['a.txt', addedAbove + text]])
      return timed(session.run(tool, args(tag)), expected)
    }
  const exact = () => replace(quoted, revised)
  const size = `${count.toLocaleString('en')} lines`
  const hit = await interleave(
    { ours: contender('edit', exact, /^Updated/), peer: contender('stock_edit', exact, /updated/) },
    rounds,
  )
  const rows: Row[] = [{ name: `replace, exact, ${size}`, ...hit, target: { ratio: 1 } }]
  if (!targets) return rows

  const others = await interleave(
    {
      'replace, indentation differs': contender(
        'edit',
        () => replace(spaced(quoted), spaced(revised)),
        /ignoring indentation/,
      ),
      'replace, miss': contender('edit', () => replace(wrong, revised), /no_match/),
      'apply_patch, miss': contender(
        'edit',
        () => envelope('*** Update File: a.txt', ...wrong.map((row) => `-${row}`)),
        /no_match/,
      ),
      'replace_all on every line': contender(
        'edit',
        () => ({ ...replace(['load'], ['fetch']), replace_all: true }),
        /^Updated/,
      ),
      'hashline, fresh tag': contender('edit', put, /^Updated/),
      'hashline, stale tag': contender('edit', put, /had moved/, '// new\n'),
    },
    5,
  )
  rows.push({ name: `replace, exact, ${size}`, ours: hit.ours, target: { under: targets.exact } })
  for (const [name, ours] of Object.entries(others)) {
    rows.push({
      name: `${name}, ${size}`,
      ours,
      target: { under: name.startsWith('hashline') ? targets.hashline : targets.other },
    })
  }
  return rows
}

async function longLineRow(name: string, line: string, quoted: string): Promise<Row> {
  const session = await openSession(dsh, { 'a.txt': line })
  await session.read('a.txt')
  const { ours } = await interleave({
    ours: () => timed(session.edit({ file_path: 'a.txt', old_string: quoted, new_string: '' }), /no_match/),
  })
  return { name: `2,000-character miss in one 1 MB line, ${name}`, ours, target: { under: 100 } }
}

/** A strict project of 30 files, each importing the one before. Every edit adds an error with a name of its own. */
async function diagnosticsRow(): Promise<Row> {
  const files = {
    'tsconfig.json': '{ "compilerOptions": { "strict": true } }',
    'm0.ts': 'export const f0 = (n: number) => n\n',
  }
  for (let index = 1; index < 30; index++) {
    const body = Array.from(
      { length: 40 },
      (_, row) => `export const v${row} = [${row}].map(f${index - 1}).join()`,
    ).join('\n')
    files[`m${index}.ts`] =
      `import { f${index - 1} } from './m${index - 1}'\n${body}\nexport const f${index} = f${index - 1}\n// next\n`
  }
  const session = await openSession(dsh, files)
  await session.read('m15.ts')
  let round = 0
  const edit = () =>
    session.edit({ file_path: 'm15.ts', old_string: '// next', new_string: `missing${++round}()\n// next` })
  for (let warmUps = 0; warmUps < 3; warmUps++) await edit()
  const { ours } = await interleave({ ours: () => timed(edit(), new RegExp(`Cannot find name 'missing${round}'`)) }, 20)
  return { name: 'edit to diagnostics, warm, 30 files', ours, target: { under: 50 } }
}

/** For each language, a few lines of ordinary code, which are repeated. */
const SAMPLES: Record<string, [piece: (n: number) => string, around?: (pieces: string) => string]> = {
  py: [
    (n) =>
      `def f${n}(items, limit=3):\n    for item in items:\n        if item.size > limit:\n            yield item.name\n\n`,
  ],
  json: [
    (n) => `  {\n    "name": "item ${n}",\n    "tags": ["a", "b"],\n    "size": ${n}\n  },\n`,
    (all) => `[\n${all}0]\n`,
  ],
  yml: [(n) => `item${n}:\n  name: item ${n}\n  tags:\n    - a\n    - b\n`],
  go: [
    (n) => `func f${n}(items []Item) int {\n\tif len(items) > 3 { return items[0].Size }\n\treturn ${n}\n}\n\n`,
    (all) => `package a\n${all}`,
  ],
  rs: [
    (n) =>
      `fn f${n}(items: &[Item]) -> usize {\n    let first = items.first();\n    first.map_or(${n}, |item| item.size)\n}\n\n`,
  ],
  java: [
    (n) =>
      `  int f${n}(List<Item> items) {\n    if (items.isEmpty()) return ${n};\n    return items.get(0).size;\n  }\n\n`,
    (all) => `class A {\n${all}}\n`,
  ],
  c: [(n) => `int f${n}(struct item *items) {\n  if (!items) return ${n};\n  return items[0].size;\n}\n\n`],
  cpp: [
    (n) =>
      `int f${n}(const std::vector<Item>& items) {\n  if (items.empty()) return ${n};\n  return items[0].size;\n}\n\n`,
  ],
  sh: [(n) => `f${n}() {\n  if [ -f "$1" ]; then\n    cat "$1" | wc -l\n  fi\n}\n`],
  vue: [
    (n) => `function f${n}(items: Item[]) {\n  if (!items.length) return ${n}\n  return items[0].size\n}\n\n`,
    (all) => `<script setup lang="ts">\n${all}</script>\n<template><p>{{ f0([]) }}</p></template>\n`,
  ],
}

/** The check alone, in this process: in DSH a server on PATH would take its place. */
async function syntaxRows(): Promise<Row[]> {
  const rows: Row[] = []
  for (const [suffix, [piece, around = (all: string) => all]] of Object.entries(SAMPLES)) {
    const text = new Text(around(Array.from({ length: 400 }, (_, n) => piece(n)).join('')))
    const revision = Revision.between(new Text(''), text)
    async function check() {
      const start = performance.now()
      const { introduced } = await checkSyntax(`a.${suffix}`, revision, newBudget())
      if (introduced.length) throw new Error(`The ${suffix} sample does not parse: ${introduced[0].text}`)
      return performance.now() - start
    }
    for (let warmUps = 0; warmUps < 5; warmUps++) await check()
    const { ours } = await interleave({ ours: check }, 10)
    rows.push({ name: `syntax check, warm, 2,000 lines of .${suffix}`, ours, target: { under: 20 } })
  }
  return rows
}

try {
  const varied = Array.from({ length: 17_000 }, (_, index) => lineOf(index)).join('')
  const rows = [
    ...(await editRows(100, undefined, 60)),
    ...(await editRows(1000, undefined, 60)),
    ...(await editRows(10_000, { exact: 30, other: 50, hashline: 50 }, 20)),
    ...(await editRows(100_000, { exact: 300, other: 500, hashline: 400 }, 7)),
    await longLineRow('varied', varied, `${varied.slice(800_000, 801_000)}?${varied.slice(801_001, 802_000)}`),
    await longLineRow('repetitive', 'a'.repeat(2 ** 20), `${'a'.repeat(1000)}b${'a'.repeat(999)}`),
    await diagnosticsRow(),
    ...(await syntaxRows()),
  ]
  printTable(`The edit tool (seed ${SEED})`, rows, 'Stock edit')
} finally {
  await close()
}
