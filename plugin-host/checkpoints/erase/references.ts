// Rewrites whatever names a file that held the secret. The file becomes uncovered, which no restore writes or deletes.
// A copy with a blank in it would be written over the user's own file, and a missing entry would mean "absent".
import type { Eraser } from '../../../workers/engine/host.ts'
import { isRecord } from '../../is-record.ts'
import { remember } from '../../remember.ts'
import { childPath } from '../paths.ts'
import { Refused } from '../refusal.ts'
import { type Entry, isFolder, uncovered } from '../storage/entries.ts'
import { unlessDamaged } from '../storage/objects.ts'
import type { Storage } from '../storage/storage.ts'

const isEntry = (value: unknown): value is Entry => isRecord(value) && 'type' in value && 'hash' in value
const isSame = (a: unknown[], b: unknown[]) => a.every((member, at) => member === b[at])

export class References {
  /** The files that lose their copies. */
  readonly paths = new Set<string>()
  readonly #storage: Storage
  readonly #eraser: Eraser
  readonly #holders: ReadonlySet<string>
  readonly #trees = new Map<string, string>()
  /** Two versions of a file must still differ. */
  readonly #marks = new Map<string, string>()
  readonly #put: (json: unknown) => string

  /** `holders` are the objects that hold the value. Unless it `writes`, it only tells what would change. */
  constructor(storage: Storage, eraser: Eraser, holders: ReadonlySet<string>, writes: boolean) {
    this.#storage = storage
    this.#eraser = eraser
    this.#holders = holders
    this.#put = (json) => (writes ? storage.objects.put(Buffer.from(JSON.stringify(json)), 'trees') : 'changed')
  }

  /** Each method gives back what it was given if that does not change. */
  tree(hash: string, folder = ''): string {
    if (this.#holders.size === 0) return hash
    return remember(this.#trees, hash, () => {
      const entries = unlessDamaged(() => this.#storage.trees.read(hash)) ?? []
      const changed = entries.map((pair) => {
        const [name, entry] = pair
        const masked = this.#holders.has(hash) ? this.#eraser.mask(name, true) : name
        const next = masked === name ? this.#entry(entry, childPath(folder, name)) : uncovered('erased')
        return next === entry ? pair : [masked, next]
      })
      return isSame(changed, entries) ? this.#unchanged(hash) : this.#put(changed)
    })
  }

  step(hash: string) {
    const json = unlessDamaged(() => this.#storage.objects.get(hash).toString())
    const body: unknown = json && JSON.parse(json)
    const changed = this.record(body)
    return changed === body ? this.#unchanged(hash) : this.#put(changed)
  }

  /** A step, a journal's changes, or any other JSON with entries and texts in it. */
  record(value: unknown, path = '', key = ''): unknown {
    if (typeof value === 'string') return this.#eraser.mask(value, !['text', 'command'].includes(key))
    if (isEntry(value)) return this.#entry(value, path)
    if (Array.isArray(value)) return this.#list(value, path, key)
    if (!isRecord(value)) return value
    const own = typeof value.path === 'string' ? value.path : path
    if (own !== path && this.#eraser.holdsWhole(own))
      return { path: this.#eraser.mask(own), from: uncovered('erased'), to: uncovered('erased') }
    const changed = Object.entries(value).map(([name, member]) => [name, this.record(member, own, name)] as const)
    return changed.every(([name, member]) => member === value[name]) ? value : Object.fromEntries(changed)
  }

  /** Every holder is dropped, so one that is still needed as it is would damage the store. */
  #unchanged(hash: string) {
    if (this.#holders.has(hash)) throw new Refused('bad-request', "The value is one of the store's own hashes or ids.")
    return hash
  }

  #list(members: unknown[], path: string, key: string) {
    const changed = members.map((member) => {
      if (key !== 'roots' && key !== 'known') return this.record(member, path)
      const [name, target] = member as [string, unknown]
      const masked = this.#eraser.mask(name, true)
      const next = key === 'roots' ? this.tree(target as string, name) : this.record(target, name)
      if (masked !== name) return key === 'known' ? [masked, uncovered('erased')] : [masked, next]
      return next === target ? member : [name, next]
    })
    if (isSame(changed, members)) return members
    // A restore would write these as they stand, so they cannot be kept in part.
    return ['git', 'stashes', 'moves', 'places', 'reach'].includes(key)
      ? members.filter((member, at) => member === changed[at])
      : changed
  }

  #entry(entry: Entry, path: string): Entry {
    if (entry.type === 'uncovered' || !entry.hash) return entry
    if (isFolder(entry)) {
      const hash = this.tree(entry.hash, path)
      return hash === entry.hash ? entry : { ...entry, hash }
    }
    if (!this.#holders.has(entry.hash)) return entry
    this.paths.add(path)
    const mark = remember(this.#marks, entry.hash, () => `${entry.size}@${crypto.randomUUID()}`)
    return uncovered('erased', mark, entry.id)
  }
}
