// A copy of the current DSH with one thing changed, to stand for a release that cannot be run yet.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { CURRENT_DSH } from './paths.ts'

/** A path below `node_modules/@deepseek-ai`, a text that the file must hold, and what replaces its first occurrence. */
export type Change = [file: string, old: string, replacement: string]

/** For `using`. Set it as `dsh.release` after the plugin is installed, and before DSH starts. */
export function changedDsh(...changes: Change[]) {
  const folder = mkdtempSync(`${CURRENT_DSH.folder}-changed-`)
  const remove = () => rmSync(folder, { recursive: true, force: true })
  try {
    // A hard link would count as a change of the original, and a DSH that runs on that would reload its page.
    cpSync(CURRENT_DSH.folder, folder, { recursive: true })
    for (const [file, old, replacement] of changes) {
      const path = join(folder, 'node_modules/@deepseek-ai', file)
      const text = readFileSync(path, 'utf8')
      if (!text.includes(old)) throw new Error(`${file} does not hold: ${old}`)
      writeFileSync(
        path,
        text.replace(old, () => replacement),
      )
    }
  } catch (error) {
    remove()
    throw error
  }
  return { version: CURRENT_DSH.version, folder, [Symbol.dispose]: remove }
}
