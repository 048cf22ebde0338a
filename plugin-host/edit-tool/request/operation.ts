import type { Replacement } from '../replace/replace.ts'
import type { Hunk } from '../patch/hunks.ts'

/** One step of a call in the replace, patch or apply_patch mode. */
export type Operation =
  | ({ kind: 'replace'; path: string } & Replacement)
  | { kind: 'update'; path: string; hunks: Hunk[]; moveTo?: string }
  | { kind: 'create'; path: string; content: string; mayOverwrite: boolean }
  | { kind: 'delete'; path: string }
