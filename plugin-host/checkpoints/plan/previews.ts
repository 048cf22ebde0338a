import { randomUUID } from 'node:crypto'
import { Refused } from '../refusal.ts'
import type { Change } from '../storage/entries.ts'
import type { WrittenMark } from '../storage/marks.ts'
import type { Storage } from '../storage/storage.ts'
import type { Plan } from '../types.ts'
import { diffOf } from './differences.ts'
import type { Proposed } from './proposal.ts'

const HELD_PREVIEWS = 16

/** What `apply` needs of a plan. It stays here, so that a caller can pick from a plan but never write one. */
export interface HeldPlan extends Pick<Plan, 'action' | 'workspace'> {
  undoes: string | null
  files: Proposed[]
  /** Folders to make or remove only along with something in them. */
  implied: Proposed[]
  reach: string[]
  /** What to note whichever rows are ticked. */
  marks: WrittenMark[]
}

/** The latest plans and comparisons, for as long as the objects that they name are sure to be there. */
export class Previews {
  readonly #storage: Storage
  readonly #held = new Map<string, { epoch: number; changes: Change[]; plan?: HeldPlan }>()

  constructor(storage: Storage) {
    this.#storage = storage
  }

  hold(changes: Change[], plan?: HeldPlan) {
    const id = randomUUID()
    this.#held.set(id, { epoch: this.#storage.epoch(), changes, plan })
    for (const old of [...this.#held.keys()].slice(0, -HELD_PREVIEWS)) this.release(old)
    return id
  }

  diff(id: string, path: string) {
    const change = this.#find(id).changes.find((file) => file.path === path)
    if (!change) throw new Refused('bad-request', `The preview does not list ${path}.`, { paths: [path] })
    return diffOf(this.#storage.objects, change)
  }

  plan(id: string) {
    const { plan } = this.#find(id)
    if (!plan) throw new Refused('bad-request', 'A comparison cannot be applied.')
    return plan
  }

  release(id: string) {
    this.#held.delete(id)
  }

  #find(id: string) {
    const preview = this.#held.get(id)
    if (preview?.epoch !== this.#storage.epoch()) throw new Refused('stale', 'This preview has expired. Open it again.')
    return preview
  }
}
