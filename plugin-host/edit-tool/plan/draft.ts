import type { Memory } from '../memory.ts'
import { Refusal } from '../refusal.ts'
import type { Rewrite } from '../text/line-edit.ts'
import { Revision } from '../text/revision.ts'
import { Text } from '../text/text.ts'
import type { Content, DraftFile } from './draft-file.ts'

const NOT_READ = 'Read the file first, then retry.'
/** Each further step on a file goes over all of it again. These are for all such steps of one call. */
const MAX_REPEATED = { lines: 10_000_000, characters: 512_000_000 }

/** A whole call, planned in memory. Each step sees the earlier ones, and nothing is written. */
export class Draft {
  readonly #byPath: ReadonlyMap<string, DraftFile>
  readonly #memory: Memory
  readonly #showsTags: boolean
  readonly #repeated = { lines: 0, characters: 0 }

  constructor(byPath: ReadonlyMap<string, DraftFile>, memory: Memory, showsTags: boolean) {
    this.#byPath = byPath
    this.#memory = memory
    this.#showsTags = showsTags
  }

  get files(): DraftFile[] {
    return [...new Set(this.#byPath.values())]
  }

  file(path: string): DraftFile {
    const file = this.#byPath.get(path)
    if (!file) throw new Error(`${path} was not loaded`)
    return file
  }

  /** The text for an edit that quotes what it changes. */
  read(file: DraftFile): Text {
    const text = this.readByTag(file)
    if (!file.planned && typeof file.rule === 'object' && !this.#isAt(file, file.rule.version)) throw this.stale(file)
    return text
  }

  /** The text for an edit whose tag shows what the model saw, so that a later change need not refuse it. */
  readByTag(file: DraftFile): Text {
    const { text } = this.#content(file).revision
    if (!file.planned && file.rule === 'unread') throw new Refusal('not_read', NOT_READ)
    return text
  }

  update(file: DraftFile, rewrite: Rewrite, moveTo?: string): void {
    const content = this.#content(file)
    if (file.planned) this.#countRepeat(content.revision.text)
    const revision = content.revision.rewrite(rewrite)
    const revised = { ...content, revision, notes: content.notes.concat(rewrite.notes) }
    if (moveTo === undefined) {
      if (revision.text.raw === content.revision.text.raw) {
        throw new Refusal('no_change', 'The file would stay as it is. Is the change there already?')
      }
      file.planned = revised
      return
    }
    const destination = this.file(moveTo)
    if (destination.exists)
      throw new Refusal('exists', `${destination.place.path} exists, and a move never overwrites.`)
    this.remove(file)
    destination.planned = revised
  }

  remove(file: DraftFile): void {
    this.read(file)
    // Even where the host has no read-first rule, nothing the session is known to have missed is thrown away.
    const seen = this.#memory.versions.get(file.place.key)
    if (seen !== undefined && (!file.planned || file.planned.source === file) && !this.#isAt(file, seen)) {
      throw this.stale(file)
    }
    file.planned = null
  }

  create(file: DraftFile, raw: string, mayOverwrite: boolean): void {
    if (file.exists) {
      if (!mayOverwrite) throw new Refusal('exists', 'The file exists. Update it, or delete it earlier in the patch.')
      if (!file.planned && !this.#memory.versions.has(file.place.key)) {
        throw new Refusal('not_read', `The file exists. ${NOT_READ}`)
      }
      this.remove(file)
    }
    // What was here may live on elsewhere, after a move. Then this is a new file and not a revision of it.
    const source = file.stored && !this.files.some((other) => other.planned?.source === file) ? file : undefined
    file.planned = { revision: Revision.between(source?.original ?? new Text(''), new Text(raw)), source, notes: [] }
  }

  stale(file: DraftFile): Refusal {
    const now = this.#showsTags ? ` It is now ${this.#memory.show(file.place, file.original, [])}.` : ''
    return new Refusal('stale', `The file has changed since it was read.${now} Read it again, then retry.`)
  }

  #countRepeat({ count, raw }: Text) {
    const lines = (this.#repeated.lines += count)
    const characters = (this.#repeated.characters += raw.length)
    if (lines <= MAX_REPEATED.lines && characters <= MAX_REPEATED.characters) return
    throw new Refusal('syntax', 'That is too many separate edits for a file of this size. Put their hunks in one diff.')
  }

  #content(file: DraftFile): Content {
    if (!file.exists) throw new Refusal('not_found', 'There is no such file.')
    return file.planned ?? { revision: new Revision(file.original), source: file, notes: [] }
  }

  /** A file that was only touched, or saved unchanged, is still what the session saw. */
  #isAt(file: DraftFile, version: string): boolean {
    return file.stored?.version === version || this.#memory.snapshotOf(file.place, file.original)?.version === version
  }
}
