import { isPath, type SecretKind } from '../../api/share.ts'

export interface Found {
  kind: SecretKind
  value: string
  /** Its name or its shape says that it is a secret. Any other hit is doubtful. */
  isSure: boolean
  /** Texts that give it away by themselves, such as the lines of a private key. They share its placeholder. */
  parts?: string[]
}

export interface Secret extends Found {
  /** The name of the rule that found it. */
  rule: string
  /** It is masked everywhere, and not only where a rule found it. */
  spreads: boolean
}

export interface Span {
  start: number
  end: number
  secret: Secret
}

export function placeholderOf(kind: SecretKind, number: number) {
  if (!isPath(kind)) return `[masked-${kind}-${number}]`
  return number === 1 ? `[${kind}]` : `[${kind}-${number}]`
}
