// The model can type out what it has read, and the original may be gone by then. So its wording waits in memory.
import { closeSync, existsSync, openSync, readSync } from 'node:fs'
import { resolve } from 'node:path'
import { keepLatest } from '../../remember.ts'
import { statsOrNothing } from './stamps.ts'
import { isOutput, isRebuilt } from './unscanned.ts'
import { quotes, type Wording, wordingOf } from './wording.ts'

const MOST_PATHS = 100
/** About as much as one call shows the model. */
const MOST_BYTES = 64 * 1024

function startOf(absolute: string) {
  if (!statsOrNothing(absolute)?.isFile()) return ''
  try {
    const [file, bytes] = [openSync(absolute, 'r'), Buffer.allocUnsafe(MOST_BYTES)]
    try {
      return bytes.toString('latin1', 0, readSync(file, bytes))
    } finally {
      closeSync(file)
    }
  } catch {
    return ''
  }
}

/** The latest uncovered files and folders that a session's model may have seen. */
export class Seen {
  readonly #workspace: string
  /** A text is taken apart only once something has been written. */
  readonly #texts = new Map<string, { text: string; changedAt?: number; wording?: Wording }>()

  constructor(workspace: string) {
    this.#workspace = workspace
  }

  note(paths: string[]) {
    for (const path of paths.filter((each) => !isRebuilt(each))) {
      const [absolute, known] = [resolve(this.#workspace, path), this.#texts.get(path)]
      const changedAt = statsOrNothing(absolute)?.ctimeMs
      if (changedAt === undefined) continue
      const seen = known?.changedAt === changedAt ? known : { text: startOf(absolute), changedAt }
      keepLatest(this.#texts, path, seen, MOST_PATHS)
    }
  }

  /** Those that any new file may be made from, whatever its words. Logs and a build's output are read too often for that. */
  originals() {
    return [...this.#texts.keys()].filter((path) => !isOutput(path) && existsSync(resolve(this.#workspace, path)))
  }

  isEmpty() {
    return this.#texts.values().every(({ text }) => !text)
  }

  quotedIn(written: string) {
    const wording = wordingOf(written)
    return [...this.#texts].flatMap(([path, seen]) =>
      quotes(wording, (seen.wording ??= wordingOf(seen.text))) ? path : [],
    )
  }
}
