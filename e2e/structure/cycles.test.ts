// ESLint holds the order of folders. This finds cycles among files, also those that only types close.
import { globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import ts from 'typescript'
import { expect, test } from 'vitest'

const ROOT = join(import.meta.dirname, '../..')

function cyclesIn(imports: Map<string, string[]>) {
  const [cycles, done] = [[], new Set()]
  function visit(file, trail) {
    if (trail.includes(file)) cycles.push(trail.slice(trail.indexOf(file)))
    else if (!done.has(file)) {
      for (const imported of imports.get(file) ?? []) visit(imported, [...trail, file])
      done.add(file)
    }
  }
  for (const file of imports.keys()) visit(file, [])
  return cycles
}

function importsOf(file: string) {
  const { importedFiles } = ts.preProcessFile(readFileSync(join(ROOT, file), 'utf8'))
  return importedFiles.map(({ fileName }) => join(dirname(file), fileName))
}

test('a cycle is found, and a shared import is none', () => {
  expect(cyclesIn(new Map(Object.entries({ a: ['b', 'c'], b: ['c'], c: ['d'], d: ['c'] })))).toEqual([['c', 'd']])
})

test('no source file imports itself, by any path', () => {
  const files = globSync('{app,workers,plugin-host}/**/*.{ts,tsx,vue}', { cwd: ROOT })
  const imports = new Map(files.map((file) => [file, importsOf(file)]))
  expect(imports.get('plugin-host/start.ts')).toContain('plugin-host/features.ts')
  expect(cyclesIn(imports)).toEqual([])
})
