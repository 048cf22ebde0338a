// The forms in which a value can occur, beyond the escapes that a reading takes off.
import { toBase64 } from '@exodus/bytes/base64.js'
import { toHex } from '@exodus/bytes/hex.js'
import { encodeText } from '../../container/bytes.ts'
import { projectFolderOf } from '../../format/location.ts'
import { type Found, isPath, looksRandom } from './found.ts'
import type { Needle } from './needles.ts'

export type Spelling = Omit<Needle<never>, 'owner'>

/** The shortest piece of a secret that is masked by itself. */
export const PIECE_CHARS = 12
export const SHORTEST_ENCODED = 8
const MAX_ENCODED = 400

/** Inside longer data a value starts at any of three offsets. Each form leaves out the characters it shares. */
function inBase64(bytes: Uint8Array) {
  return [0, 1, 2].map((offset) => {
    const encoded = toBase64(Uint8Array.of(...new Uint8Array(offset), ...bytes))
    return encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3))
  })
}

function encodingsOf(value: string) {
  if (value.length < SHORTEST_ENCODED || value.length > MAX_ENCODED) return []
  const bytes = encodeText(value)
  const base64 = inBase64(bytes)
  return [
    ...base64,
    ...base64.map((text) => text.replaceAll('+', '-').replaceAll('/', '_')),
    value.replaceAll(' ', '+'),
  ]
}

function inHex(value: string) {
  if (value.length < SHORTEST_ENCODED || value.length > MAX_ENCODED) return []
  const hex = toHex(encodeText(value))
  return [hex, hex.toUpperCase()]
}

function spellingsOfPath(path: string): Spelling[] {
  const names = path.split(/[/\\]+/).filter(Boolean)
  if (path.startsWith('~')) return [{ text: path, match: 'word' }]
  if (names.length < 2) return /^[^/\\]?[^/\\]?[/\\]*$/.test(path) ? [] : [{ text: path, match: 'word' }]
  const drive = /^[A-Za-z]:/.test(path) ? path.charAt(0) : undefined
  const slashed = path.replaceAll('\\', '/')
  const forms = [path, slashed, slashed.replaceAll('/', '\\'), slashed.replaceAll(' ', '+')]
  // As DSH and other agents name a project's folder.
  forms.push(projectFolderOf(path).slice(1, -2), ...inBase64(encodeText(path)).filter(({ length }) => length >= 16))
  const inHome = /^(?:\/root|(?:[A-Za-z]:)?\/(?:home|Users)\/[^/]+)(\/.+)/.exec(slashed)?.[1]
  if (inHome) forms.push(`~${inHome}`)
  if (drive) {
    forms.push(`/${drive.toLowerCase()}${slashed.slice(2)}`)
    forms.push(...forms.slice(0, 3).flatMap((form) => [form.toLowerCase(), drive.toLowerCase() + form.slice(1)]))
  }
  const user = /^\/(?:home|Users)\/([^/]+)$/.exec(path)?.[1]
  const spellings = forms.map((text): Spelling => ({ text, match: 'whole' }))
  return user ? [...spellings, { text: `~${user}`, match: 'word' }] : spellings
}

function matchOf(text: string): Spelling['match'] {
  if (text.length >= PIECE_CHARS) return 'pieces'
  return text.length >= 6 && (looksRandom(text) || /\W/.test(text)) ? 'whole' : 'word'
}

export function spellingsOf({ kind, value, parts = [] }: Found): Spelling[] {
  if (isPath(kind)) return spellingsOfPath(value)
  const plain = kind === 'private-key' ? parts : [value, ...parts]
  return [
    ...plain.map((text) => ({ text, match: matchOf(text) })),
    ...plain.flatMap(encodingsOf).map((text) => ({
      text,
      match: text === value ? matchOf(text) : text.length < PIECE_CHARS ? ('whole' as const) : ('pieces' as const),
    })),
    ...(kind === 'private-key' ? [] : inHex(value)).map((text) => ({ text, match: 'whole' as const })),
  ]
}
