import { expect, test } from 'vitest'
import { Desk } from '../editor.fixture.ts'

async function diagnose(path: string, content: string, oldString: string, newString: string) {
  const desk = await Desk.open({ [path]: content }, { config: { diagnosticsOnEdit: true } })
  const report = await desk.replace(path, oldString, newString)
  return report.slice(report.indexOf('Diagnostics'))
}

const PYTHON =
  'import os\n\n@wrap\ndef f(a):\n    if a:  # why\n        b = (1,\n  2)\n    else:\n        b = 2 + \\\n  3\n    return b\n'
const VUE =
  '<script setup lang="ts">\nconst n: number = 1\n</script>\n\n<template>\n  <p v-if="n > 0">{{ n as number }}</p>\n</template>\n'

// A valid file, a text in it, a valid and an invalid replacement, and the line of the error.
test.each([
  ['a.py', PYTHON, 'return b', 'return "b"', 'return "a "b" c" d', 11],
  ['a.py', PYTHON, 'f(a):', 'f(a, /):', 'f(a)', 4],
  ['a.py', PYTHON, '    return b', '    a; return b', '      return b', 11],
  ['a.py', PYTHON, '    return b', 'b = 1', '  return b', 11],
  ['a.py', PYTHON, '    else:', '    elif b:', '      else:', 8],
  ['a.py', PYTHON, 'import os', 'class A: pass', 'class A:', 1],
  ['a.py', PYTHON, 'import os', 'try: a\nfinally: b', 'try: a', 1],
  ['a.py', PYTHON, 'import os', 'a = 1 + \\\nb', 'a = 1 +\nb', 1],
  ['a.py', PYTHON, 'import os', 'print("a")', 'print "a"', 1],
  ['a.py', `\uFEFF${PYTHON.replace('why', '🚀').replaceAll('\n', '\r\n')}`, '    return b', '    pass', '   pass', 11],
  ['run', '#!/usr/bin/env python3\na = 1\n', '1', '2', '1 1', 2],
  ['a.json', '{\n  "a": 1\n}\n', '1', '[2]', '1,', 3],
  ['a.json', '{\n  // Why\n  "a": 1\n}\n', '1', '1, // Also', '1 2', 3],
  ['tsconfig.json', '{\n  "a": 1\n}\n', '1', '1, // Why', "'1'", 2],
  ['a.yml', 'a:\n  b: 1\n---\nc: ${{ d }}\n', 'b: 1', 'b: !Ref e', 'b: e: f', 2],
  ['a.yaml', 'a: 1\nb: 2\n', 'b:', 'c:', 'a:', 2],
  ['a.go', 'package a\n\nfunc f() {\n\tg(1)\n}', 'g(1)', 'g[int](1)', 'g(1', 4],
  ['a.rs', 'fn f() {\n    let a = 1;\n    g(a);\n}\n', '= 1;', '= r#"}"#;', '= 1', 2],
  ['A.java', 'class A {\n  void f() {\n    g(1);\n  }\n}\n', 'g(1);', 'g(() -> 1);', 'g(1)', 3],
  ['a.c', 'int f(struct a *new) {\n  return 1;\n}\n', '1;', 'new->class;', '1', 2],
  [
    'a.h',
    'int a;\n',
    'int a;',
    '#ifdef __cplusplus\nextern "C" {\n#endif\nint a;\n#ifdef __cplusplus\n}\n#endif',
    'int a(;',
    1,
  ],
  ['a.cpp', 'auto f() {\n  return g<int>(1);\n}\n', '(1)', '([] { return 1; })', '(1', 2],
  ['a.sh', 'a\nif b; then\n  c\nfi\n', '  c', '  c "$(d)"', '  c "d', 3],
  ['a.vue', VUE, '= 1', '= 2', '= ;', 2],
  ['a.vue', VUE, '</p>', '<br></p>', '', 6],
  ['a.vue', VUE, 'n > 0', 'n', 'n >', 6],
  ['a.tsx', 'const a = <b>c</b>\n', '>c<', '>{c satisfies D}<', '>{<', 1],
])('%s: %j, with %j made %j and %j', async (path, content, text, valid, invalid, line) => {
  expect(await diagnose(path, content, text, valid)).toMatch(/^Diagnostics: no new syntax errors \(only syntax was/)
  const report = await diagnose(path, content, text, invalid)
  expect(report).toMatch(/^Diagnostics: \d new errors? /)
  // A parser may notice an error some lines from its cause.
  const lines = [...report.matchAll(/^(\d+):\d+ error syntax: /gm)].map(([, number]) => Number(number))
  expect(Math.min(...lines.map((each) => Math.abs(each - line))), report).toBeLessThanOrEqual(1)
})

test('an older error is not blamed on the edit, and gives no all-clear for the lines that it hides', async () => {
  const broken = '{\n  "a": 1,\n  "b": oops,\n  "c": 3\n}\n'
  expect(await diagnose('a.json', broken, '1', '2')).toMatch(/^Diagnostics: no new syntax errors \(1 older one/)
  expect(await diagnose('a.json', broken, '3', '[')).toMatch(/^Diagnostics: not checked: the parser fails at line 3/)
})

test.each(
  [
    ['a.yml', 'a: 1\n{{- if b }}\nc: d\n{{- end }}\n', 'the file is a template'],
    ['a.json', `{"a": 1, "b": "${'x'.repeat(3e6)}"}`, 'too large'],
    ['a.json', `{"a": 1, "b": ${'['.repeat(1e5)}`, 'not checked'],
    ['a.txt', 'a: 1', 'no server'],
  ].map(([path, content, reason]) => ({ path, content, reason })),
)('$path is not checked: $reason', async ({ path, content, reason }) => {
  const report = await diagnose(path, content, '1', '2')
  expect(report).toMatch(/^Diagnostics: not checked/)
  expect(report).toContain(reason)
})

const C = '#include <a.h>\n\n// TOP\nint f(int n) {\n  n++;\n  // BODY\n  return n;\n}\n'

test.each([
  ['a.c', 'BODY', 'list_for_each(p, head) {\n    n++;\n  }'],
  ['a.c', 'BODY', 'list_for_each(p, head)\n    n++;'],
  ['a.c', 'BODY', 'char *s = va_arg(ap, char *);'],
  ['a.c', 'BODY', 'void *e = container_of(p, struct item, node);'],
  ['a.c', 'BODY', 'if (timercmp(a, b, <)) n++;'],
  ['a.c', 'BODY', 'Py_BEGIN_ALLOW_THREADS\n  n = g();\n  Py_END_ALLOW_THREADS'],
  ['a.c', 'BODY', '\n#ifdef A\n  if (n) {\n#else\n  if (!n) {\n#endif\n    g(\'}\', "{"); /* ( */\n  }'],
  ['a.c', 'BODY', '\n#define forever for (;;)\n  forever { n++; }'],
  ['a.c', 'BODY', '\n#define BEGIN {\n  if (n) BEGIN n++; }'],
  ['a.c', 'TOP', 'API_EXPORT int WINAPI g(int a UNUSED) { return a; }'],
  ['a.c', 'TOP', 'static int __init g(void __user *p) { return 0; }\nmodule_init(g)'],
  ['a.cpp', 'TOP', 'class API A : public QObject {\n  Q_OBJECT\npublic slots:\n  void go();\n};'],
  ['a.cpp', 'BODY', 'EXPECT_THROW({ g(); }, Error);'],
])('valid C with macros is not blamed: %s %s %j', async (path, place, code) => {
  expect(await diagnose(path, C, `// ${place}`, code)).toMatch(/^Diagnostics: (no new|not checked: .* a macro)/)
})

test.each([
  'n = 1',
  'g(n)',
  'char *p = NULL',
  'n = n & MASK',
  'n = (1 + ;',
  'if (n) {',
  'FOR_EACH(p) {',
  'n = 1 2;',
  '}',
])('broken C is blamed, also below a function with a macro: %j', async (code) => {
  const content = C.replace('// TOP', 'void g() {\n  va_arg(ap, char *);\n}')
  expect(await diagnose('a.c', content, '// BODY', code)).toMatch(/^Diagnostics: 1 new error/)
})

test.each([
  ['a.py', 'HERE\n', 'def f[T = int](a): pass'],
  ['a.py', 'HERE\n', 'x = *a.b(), *[1], *(c)'],
  ['a.go', 'package a\n\nvar a = HERE\n', 'new(f(a) + 1)'],
  ['a.rs', 'unsafe extern "C" {\n  // HERE\n}\n', '\n  pub safe fn a();'],
  ['A.java', 'class A {\n  A() {\n    int a = 1; // HERE\n  }\n}\n', '\n    super();'],
  ['A.java', 'class A {\n  boolean b = HERE;\n}\n', 'a instanceof B.C(int d)'],
])('what a grammar does not know is not blamed: %s %j %j', async (path, content, code) => {
  expect(await diagnose(path, content, 'HERE', code)).toMatch(/^Diagnostics: (no new|not checked: .* does not know)/)
})
