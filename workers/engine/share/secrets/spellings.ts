// The forms in which a value can occur, beyond the escapes that a reading takes off. In Base64 or hex it looks random.
import { isPath } from '../../api/share.ts'
import { projectFolderOf } from '../../format/location.ts'
import type { Found } from './found.ts'
import { type Needle, PIECE_CHARS } from './needles.ts'

type Spelling = Omit<Needle, 'secret'>

function spellingsOfPath(path: string): Spelling[] {
  const names = path.split(/[/\\]+/).filter(Boolean)
  if (path.startsWith('~')) return [{ text: path, match: 'word' }]
  if (names.length < 2) return /^[^/\\]?[^/\\]?[/\\]*$/.test(path) ? [] : [{ text: path, match: 'word' }]
  const drive = /^[A-Za-z]:/.test(path) ? path.charAt(0) : undefined
  const slashed = path.replaceAll('\\', '/')
  const forms = [path, slashed, slashed.replaceAll('/', '\\'), slashed.replaceAll(' ', '+')]
  // As DSH and other agents name a project's folder.
  forms.push(projectFolderOf(path).slice(1, -2))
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

function matchOf(text: string, isSure: boolean): Spelling['match'] {
  if (!isSure) return text.length < 16 ? 'word' : 'whole'
  if (text.length >= PIECE_CHARS) return /\s/.test(text) ? 'whole' : 'pieces'
  return text.length >= 8 && /[^a-z]/i.test(text) && /\D/.test(text) ? 'whole' : 'word'
}

export function spellingsOf({ kind, value, isSure, parts = [] }: Found): Spelling[] {
  if (isPath(kind)) return spellingsOfPath(value)
  return [value, value.replaceAll(' ', '+'), ...parts].map((text) => ({ text, match: matchOf(text, isSure) }))
}
