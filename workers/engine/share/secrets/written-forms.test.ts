// Each form in written-forms.txt follows the name of its file, and has a made-up secret between `«` and `»`.
// harmless-lines.txt has what work on logins writes without any secret. Both are model-labelled.
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { masked, stays, VIEWS } from './masking.fixture.ts'

const PIECE_CHARS = 4
const read = (name: string) => readFileSync(new URL(name, import.meta.url), 'utf8')
const forms = read('written-forms.txt')
  .split(/^## /m)
  .slice(1)
  .map((form) => form.trimEnd().split(/(?<=^.*)\n/))

test.for(forms)('no piece of the secret is left in %s: %j', ([file, form]) => {
  const [before, secret, after] = form.split(/[«»]/)
  const pieces = Array.from(secret.slice(PIECE_CHARS - 1), (_, at) => secret.slice(at, at + PIECE_CHARS))
  for (const view of Object.values(VIEWS)) {
    const shown = masked(view(before + secret + after), { origin: `cat ${file}` }).replace(/\[masked-[\w-]+\]/g, '')
    expect(pieces.filter((piece) => shown.includes(piece) && !view(before + after).includes(piece))).toEqual([])
  }
})

stays(read('harmless-lines.txt').trimEnd().split('\n'))
