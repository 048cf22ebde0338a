import { chmod, unlink } from 'node:fs/promises'
import { folderCleanup, permissionsOf, setAside } from './local-disk.ts'
import { during, Refusal } from '../../edit-tool/refusal.ts'
import type { Performed, Place, Step } from '../../edit-tool/workspace.ts'
import type { Execution, SandboxPolicy, Target, WriteIntent } from './api.ts'
import type { Call } from './call.ts'
import { codeOf } from '../../reason.ts'
import { refuse, toRefusal } from './errors.ts'
import { checkSandbox, policyFor } from './sandbox.ts'
import { intents } from './write-intents.ts'

function localPathOf({ localPath }: Place): string {
  if (localPath) return localPath
  throw new Refusal('denied', 'Files can be deleted and moved only on the local disk. Use the shell.')
}

/** Carries out the steps of one call. */
export class Writer {
  readonly #call: Call
  readonly #targetOf: (place: Place) => Target
  /** Every path in the call. Several may lead to one file. */
  readonly #named: ReadonlyMap<Place, Target>
  readonly #permissions = new Map<Place, number>()
  /** Set if the user approved wider access for all of the call's steps. */
  #approved?: SandboxPolicy

  constructor(call: Call, targetOf: (place: Place) => Target, named: ReadonlyMap<Place, Target>) {
    this.#named = named
    this.#call = call
    this.#targetOf = targetOf
  }

  async authorize(steps: readonly Step[]): Promise<void> {
    if (steps.length === 1 && steps[0]?.content !== undefined) return
    const policy = await policyFor(this.#call)
    if (this.#call.escalation) this.#approved = policy
    for (const step of steps) await during(step.place.path, this.#check(step, policy).catch(refuse))
  }

  async perform(step: Step): Promise<Performed> {
    const { place, before, content, movedFrom } = step
    if (content === undefined) return this.#remove(place, before?.version)
    const removeFolders = !before && place.localPath ? folderCleanup(place.localPath) : undefined
    let version = await this.#write(place, content, before?.version, this.#call.exec).catch(async (error: unknown) => {
      await removeFolders?.()
      // DSH's errors about approval carry no code.
      throw toRefusal(error, this.#call.escalation && !this.#approved && !codeOf(error) ? 'denied' : 'io')
    })
    const undo = () => this.#restore(step, version, removeFolders)
    try {
      if (movedFrom) version = await this.#setPermissions(place, movedFrom)
    } catch (error) {
      await undo()
      refuse(error)
    }
    return { undo }
  }

  async #check({ place, before, content, movedFrom }: Step, policy: SandboxPolicy | undefined) {
    const { ctx, fs, exec } = this.#call
    const target = this.#targetOf(place)
    if (policy) await checkSandbox(this.#call, target, policy)
    // Any other policy that has a say in writes gets it here, for removals too.
    await ctx.waterfall('fs/write-intent', target, exec, () => undefined)
    if (content === undefined) {
      localPathOf(place)
      for (const [{ key, path }, { displayPath }] of this.#named) {
        if (key === place.key && (await fs.lstat(displayPath))?.type === 'symlink') {
          throw new Refusal(
            'not_text',
            `${path} is a symbolic link. Name the file itself, or use the shell on the link.`,
          )
        }
      }
    }
    for (const each of movedFrom ? (before ? [movedFrom, place] : [movedFrom]) : []) {
      this.#permissions.set(each, await permissionsOf(localPathOf(each)))
    }
  }

  /** Returns the version that was written. */
  async #write(place: Place, content: string, expected: string | undefined, exec: Execution) {
    const { ctx, fs, write, memory, escalation } = this.#call
    const target = this.#targetOf(place)
    const intent: WriteIntent = expected ? { kind: 'replaceIfVersion', version: expected } : { kind: 'createIfAbsent' }
    if (this.#approved) {
      // Stock `write` would ask the user again for each file, and once more to undo it.
      const { version } = await fs.writeText(target, content, intent, exec.signal, this.#approved)
      ctx.emit('fs/observed', target, { kind: 'present', version }, exec)
      return version
    }
    if (!write) throw new Refusal('denied', 'This session has no write tool.')
    intents.set(exec, intent)
    try {
      await write.execute({ file_path: target.displayPath, content, ...escalation }, exec)
    } finally {
      intents.delete(exec)
    }
    return memory.versions.get(place.key)
  }

  /** Gives a file the permissions that `model` had before the call. That changes its version, which is returned. */
  async #setPermissions(place: Place, model: Place) {
    const { ctx, fs, exec } = this.#call
    const target = this.#targetOf(place)
    await chmod(localPathOf(place), this.#permissions.get(model) ?? 0o600)
    const version = (await fs.stat(target))?.version
    if (version) ctx.emit('fs/observed', target, { kind: 'present', version }, exec)
    return version
  }

  async #remove(place: Place, version: string | undefined): Promise<Performed> {
    await this.#expect(place, version)
    const aside = await setAside(localPathOf(place)).catch(refuse)
    return {
      undo: () => aside.undo(),
      settle: async () => {
        this.#observeAbsence(place)
        await aside.settle?.()
      },
    }
  }

  async #restore({ place, before, movedFrom }: Step, version: string | undefined, removeFolders?: () => Promise<void>) {
    if (before) {
      // A cancelled call is undone too.
      await this.#write(place, before.content, version, { ...this.#call.exec, signal: new AbortController().signal })
      if (movedFrom) await this.#setPermissions(place, place)
      return
    }
    await this.#expect(place, version)
    await unlink(localPathOf(place))
    this.#observeAbsence(place)
    await removeFolders?.()
  }

  /** The path is resolved anew, in case a link on the way to it has been pointed elsewhere. */
  async #expect(place: Place, version: string | undefined) {
    const { fs } = this.#call
    const target = await fs.resolve(this.#targetOf(place).displayPath)
    if (target.targetKey !== place.key || (await fs.stat(target))?.version !== version) {
      throw new Refusal('stale', 'The file changed during the call. Read it again, then retry.')
    }
  }

  #observeAbsence(place: Place) {
    this.#call.ctx.emit('fs/observed', this.#targetOf(place), { kind: 'absent' }, this.#call.exec)
  }
}
