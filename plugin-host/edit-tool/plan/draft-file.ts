import type { Memory } from '../memory.ts'
import { during } from '../refusal.ts'
import type { Revision } from '../text/revision.ts'
import { Text } from '../text/text.ts'
import type { Place, ReadRule, Stored, Workspace } from '../workspace.ts'

/** What is to be at one path when the call is done. */
export interface Content {
  revision: Revision
  /** The file that held the revision's base. Absent for a new file. */
  source?: DraftFile
  notes: string[]
}

/** One path: what is on disk, and what the call has made of it so far. */
export class DraftFile {
  readonly place: Place
  readonly stored: Stored | undefined
  readonly rule: ReadRule
  /** `null` once removed, and `undefined` while untouched. */
  planned: Content | null | undefined
  readonly #memory: Memory
  #original?: Text

  constructor(place: Place, stored: Stored | undefined, rule: ReadRule, memory: Memory) {
    this.#memory = memory
    this.place = place
    this.stored = stored
    this.rule = rule
  }

  get exists(): boolean {
    return this.planned === undefined ? this.stored !== undefined : this.planned !== null
  }

  get original(): Text {
    return (this.#original ??= this.#memory.recognise(this.place, Text.decode(this.stored?.bytes ?? new Uint8Array())))
  }
}

/** Paths that lead to the same file share one `DraftFile`. */
export async function loadFiles(
  workspace: Workspace,
  places: ReadonlyMap<string, Place>,
  memory: Memory,
): Promise<Map<string, DraftFile>> {
  const byKey = new Map<string, DraftFile>()
  const byPath = new Map<string, DraftFile>()
  for (const [path, place] of places) {
    let file = byKey.get(place.key)
    if (!file) {
      const stored = await during(place.path, workspace.load(place))
      const rule = stored ? await during(place.path, workspace.readRule(place)) : 'none'
      file = new DraftFile(place, stored, rule, memory)
      byKey.set(place.key, file)
    }
    byPath.set(path, file)
  }
  return byPath
}
