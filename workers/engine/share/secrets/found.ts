import type { SecretKind } from '../../api/share.ts'

export interface Found {
  kind: SecretKind
  value: string
  /** Texts that give it away by themselves, such as the lines of a private key. They share its placeholder. */
  parts?: string[]
  /** For a value that is masked only where it stands: what it stands beside. */
  frame?: string
}

/** `at` is where the value starts in the text. */
export type Report = (found: Found, at?: number) => void

export const PLACEHOLDER = /\[(?:masked-[a-z-]+-\d+|(?:workspace|home)(?:-\d+)?)\]/g

export const isPath = (kind: SecretKind) => kind === 'workspace' || kind === 'home'

export function placeholderOf(kind: SecretKind, number: number) {
  if (!isPath(kind)) return `[masked-${kind}-${number}]`
  return number === 1 ? `[${kind}]` : `[${kind}-${number}]`
}

/** Unlike a word or a name in code. */
export const looksRandom = (text: string) => /\d/.test(text) || /[a-z][A-Z]{2}|[A-Z]{2}[a-z][A-Z]/.test(text)
