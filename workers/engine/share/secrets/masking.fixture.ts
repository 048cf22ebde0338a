import { expect, test } from 'vitest'
import { Detector } from './detector.ts'
import { Finder } from './finder.ts'
import { Masker } from './masker.ts'

export const RANDOM = 'Zk8qLw3Vn7Rt2Yx9Bc4M'

export function maskerFor(texts: string[], options = {}) {
  const detector = new Detector()
  for (const text of texts) detector.scan(text, undefined, options.origin)
  return new Masker(new Finder(detector.finish()), { terms: [], unmasked: [], ...options })
}

export const masked = (text: string, options?) => maskerFor([text], options).mask(text)

/** Each case is a text with `§` in the places of a value, and that value. */
export const onlyTheValueGoes = (cases: string[][]) =>
  test.each(cases)('only the value goes from %j: %s', (frame, value) => {
    expect(masked(frame.replaceAll('§', () => value)).replace(/\[(masked-[\w-]+|home)\]/g, '§')).toBe(frame)
  })

export const stays = (texts: string[]) => test.each(texts)('%j stays', (text) => expect(masked(text)).toBe(text))

const eachLine = (text: string, prefix: (number: number) => string) =>
  text
    .split('\n')
    .map((line, at) => prefix(at + 1) + line)
    .join('\n')

/** A file as the tools of a session show it. */
export const VIEWS: Record<string, (file: string) => string> = {
  cat: (file) => file,
  read: (file) =>
    `<path>a.txt</path>\n<type>file</type>\n<content>\n${eachLine(file, (number) => `${number}: `)}\n\n(End of file)\n</content>`,
  'git diff': (file) =>
    `diff --git a/a.txt b/a.txt\nindex 0000000..e69de29\n--- /dev/null\n+++ b/a.txt\n@@ -0,0 +1 @@\n${eachLine(file, () => '+')}`,
  'grep -n': (file) => eachLine(file, (number) => `${number}:`),
  'grep -rn -A9': (file) => eachLine(file, (number) => (number > 1 ? `src/a.txt-${number}-` : 'src/a.txt:1:')),
  grep: (file) => `src/a.txt\n${eachLine(file, (number) => `Line ${number}: `)}`,
}
