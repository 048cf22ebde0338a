import { basename } from 'node:path'

const EXTENSIONS = {
  python: 'py pyi pyw',
  go: 'go',
  rust: 'rs',
  java: 'java',
  c: 'c',
  cpp: 'h cc cpp cxx hh hpp hxx',
  bash: 'sh bash',
  typescript: 'ts mts cts',
  tsx: 'tsx',
  javascript: 'js jsx mjs cjs',
  json: 'json jsonc',
  yaml: 'yml yaml',
  vue: 'vue',
  markdown: 'md markdown mdx',
}

export type Language = keyof typeof EXTENSIONS

/** In lower case and without its dot. A name without one, such as Makefile, is its own. */
export const suffixOf = (path: string): string => basename(path).toLowerCase().split('.').at(-1) ?? ''

/** A script without an extension is known by its first line. */
export function languageOf(path: string, body = ''): Language | undefined {
  if (!basename(path).includes('.')) {
    const program = /^#!.{0,80}?\b(?:(python)[\d.]*|(?:ba)?sh)\b/.exec(body)
    return program ? (program[1] ? 'python' : 'bash') : undefined
  }
  const suffix = suffixOf(path)
  return (Object.keys(EXTENSIONS) as Language[]).find((language) => EXTENSIONS[language].split(' ').includes(suffix))
}
