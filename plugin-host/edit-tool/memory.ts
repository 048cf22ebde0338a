import { hash } from 'node:crypto'
import type { Revision } from './text/revision.ts'
import { Text } from './text/text.ts'
import type { Place } from './workspace.ts'

/** A text that the model was given a tag for. */
export interface Snapshot {
  tag: string
  raw: string
  starts: Int32Array
  /** 1 for each line that the model knows in full. */
  shown: Uint8Array
  /** The file's version when the session read or wrote this text. */
  version?: string
}

const VERSIONS_PER_FILE = 8
const MAX_CHARACTERS = 32 * 2 ** 20

export const tagOf = (raw: string): string => hash('sha256', raw).slice(0, 8).toUpperCase()

/** What one session has seen of its files, and the registers it has filled. */
export class Memory {
  registers: ReadonlyMap<string, readonly string[]> = new Map()
  /** By file key, the version that the session last read or wrote. The host keeps it current. */
  readonly versions = new Map<string, string>()
  /** By file key. Files and their snapshots both run from the least recently used to the most. */
  readonly #snapshots = new Map<string, Snapshot[]>()
  #characters = 0

  snapshotByTag({ key }: Place, tag: string): Snapshot | undefined {
    return this.#snapshots.get(key)?.findLast((snapshot) => snapshot.tag === tag)
  }

  snapshotOf({ key }: Place, text: Text): Snapshot | undefined {
    return this.#snapshots.get(key)?.findLast((snapshot) => snapshot.raw === text.raw)
  }

  /** The same text, with what is known of it already. Comparing that with its snapshot then takes no time. */
  recognise(place: Place, text: Text): Text {
    const snapshot = this.snapshotOf(place, text)
    return snapshot ? new Text(snapshot.raw, snapshot.starts) : text
  }

  /** Notes that the model is about to be shown these lines, and returns the `[path#TAG]` to show with them. */
  show(place: Place, text: Text, lines: Iterable<number>): string {
    const snapshot = this.#keep(place, text)
    for (const index of lines) snapshot.shown[index] = 1
    return `[${place.path}#${snapshot.tag}]`
  }

  /** Like `show`, for a text that the session has just read or written. */
  showCurrent(place: Place, text: Text, lines: Iterable<number>): string {
    this.#keep(place, text).version = this.versions.get(place.key)
    return this.show(place, text, lines)
  }

  /** Notes the lines of a revision that the model knows: those it knew, and those it wrote in their place. */
  carryOver(from: Place, to: Place, { base, text, changes }: Revision): void {
    const known = this.snapshotOf(from, base)?.shown ?? new Uint8Array(base.count)
    const shown = new Uint8Array(text.count)
    let [old, now] = [0, 0]
    for (const { before, after } of changes) {
      shown.set(known.subarray(old, before.start), now)
      if (!known.subarray(before.start, before.end).includes(0)) shown.fill(1, after.start, after.end)
      old = before.end
      now = after.end
    }
    shown.set(known.subarray(old), now)
    this.#keep(to, text).shown = shown
  }

  #keep(place: Place, text: Text): Snapshot {
    const { raw, starts } = text
    const earlier = this.#snapshots.get(place.key) ?? []
    const latest = earlier.at(-1)
    const tag = latest?.raw === raw ? latest.tag : tagOf(raw)
    const known = earlier.findLast((other) => other.tag === tag && other.raw === raw)
    const snapshot = known ?? { tag, raw, starts, shown: new Uint8Array(text.count) }
    const versions = [...earlier.filter((other) => other !== known), snapshot]
    this.#snapshots.delete(place.key)
    this.#snapshots.set(place.key, versions)
    if (!known) this.#characters += raw.length

    const dropOldest = (list: Snapshot[]) => (this.#characters -= list.shift()?.raw.length ?? 0)
    if (versions.length > VERSIONS_PER_FILE) dropOldest(versions)
    while (versions.length > 1 && this.#characters > MAX_CHARACTERS) dropOldest(versions)
    for (const [key, list] of this.#snapshots) {
      if (this.#characters <= MAX_CHARACTERS || list === versions) break
      while (list.length) dropOldest(list)
      this.#snapshots.delete(key)
    }
    return snapshot
  }
}
