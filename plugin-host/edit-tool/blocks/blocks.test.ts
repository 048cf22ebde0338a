import { expect, test } from 'vitest'
import { Text } from '../text/text.ts'
import { Blocks, prepareBlocks } from './blocks.ts'

await prepareBlocks(['ts', 'tsx', 'py', 'rs', 'go', 'c', 'cpp', 'java', 'sh'].map((suffix) => `a.${suffix}`))

/** `»` marks the line that opens the block, and `«` its last line. */
function blockOf(path: string, marked: string) {
  const lineOf = (mark: string) => marked.split('\n').findIndex((line) => line.includes(mark))
  const blocks = new Blocks(new Text(marked.replace(/[»«]/g, '')), path)
  return { find: () => blocks.end(lineOf('»')), end: lineOf('«') + 1 }
}

test.each([
  ['a.ts', '»f(() => {\n  // }\n  /* }\n} */\n})«\ng()'],
  ['a.ts', '»if (a) {\n  b = /[}"]\\/}/g.test(c) / 2\n  d = e / f / g\n}«\n{\n}'],
  ['a.ts', '»function f() {\n  return `}\n}${g({ a: `}` })}\n`\n}«\nh()'],
  ['a.ts', '»function f(\n  a,\n): B {\n  c\n}«\n'],
  ['a.ts', '»if (a) {\n  b\n} else {\n  c\n}«\nd'],
  ['a.ts', '»function f() {}«\ng()'],
  ['a.ts', 'x {\r\n»  y = [\r\n    1,\r\n  ]«\r\n}\r\n'],
  ['a.ts', '»function f() {\nif (g(a)) /}/.test(b)\nc = "" + /{/.source + (d++ / (2 / e))\n}«\nh'],
  ['a.py', '»def f():\n  a = 1 + \\\n(2)\n  b  # \\«\nc'],
  ['a.md', '»# A\n- ```sh\n  # no\n  ```«\n# B'],
  ['a.md', '»# A\n<!--\n# no\n-->\n<!-- a -->«\n# B'],
  ['a.md', '»# A\n```\n    ```\n# no\n```«\n# B'],
  ['a.md', '»## A\n1. a\n---\nb«\n## B'],
  ['a.md', '»## A\n«\nTwo\nlines\n---\n'],
  ['a.md', '»A\n===\nB\n---\nb«\n# C\n```'],
  ['a.tsx', "»function F() {\n  return <p>It's {a}</p>\n}«\nb"],
  ['a.rs', "»fn f<'a>(x: &'a str) {\n    g('}', r#\"}\"\n}\"#);\n}«\nh"],
  ['a.go', '»func f() {\n\ts := `\n}`\n}«\nvar a'],
  ['a.c', '»void f(int a,\n    int b)\n{\n}«\nint c;'],
  ['a.cpp', '»struct A {\npublic:\n  const char* s = R"(\n};\n)";\n};«\nint b;'],
  ['a.java', "class A {\n  @Override\n»  void f() {\n    g('}');\n  }«\n}"],
  ['a.sh', '»f() {\n  cat <<END\n}\nEND\n}«\ng'],
  ['a.sh', '»if a; then\n  b\nfi«\nc'],
  ['a.json', '{\n»  "a": [\n    "]"\n  ],«\n  "b": 1\n}'],
  ['a.py', '»if a:  # why\n  b«\nelse:\n  c'],
  ['a.cs', '»void F()\n{\n  G("}");\n}«\nint a;'],
  ['a.css', '»a {\n  background: url(http://x/y);\n}«\nb {}'],
  ['a.py', '»def f(\n    a,\n):\n    s = """\nx\n"""\n# note\n    b«\n\n# next\nc'],
  ['a.yml', "»a:\n  b: it's (\n\n  c: 1«\nd: 2"],
  ['a.md', '»## A\n```sh\n# no\n```\n### B\n«\n# C'],
  ['a.md', '»## A\ntext\n«\nNext\n----\n'],
])('%s: %j', (path, marked) => {
  const { find, end } = blockOf(path, marked)
  expect(find()).toBe(end)
})

test.each([
  ['a.ts', '»f(a)\ng {\n}'],
  ['a.ts', '»f {\n  g'],
  ['a.ts', '»f {\n  g(\n}'],
  ['a.ts', 'if (a) {\n»} else {\n}'],
  ['a.ts', '/*\n»f {\n}\n*/'],
  ['a.ts', '»f({\n})\n  .then(g)'],
  ['a.c', '»if (a) {\n#else\nif (b) {\n  c;\n  }\n  }'],
  ['a.kt', '»fun f() {\n  g("""\n}\n""")\n}'],
  ['a.py', '»a = 1\nb = 2'],
  ['a.py', '»@wrap\ndef f():\n  a'],
  ['a.md', '# A\n»text'],
  ['a.md', '»# A\n```\n# B\nb'],
  ['a.py', 'def f():\n  a\n»# note\n  b'],
  ['a.yml', '»a:\n  # note\n- b'],
  ['a.unknown', '»f {\n}'],
])('refuses %s: %j', (path, marked) => {
  expect(blockOf(path, marked).find).toThrow('Give the lines as a range')
})
