import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** A temporary folder for `using`. Its path is the real one, as DSH reports it: macOS's is behind a symlink. */
export function scratchFolder(label: string) {
  const path = realpathSync.native(mkdtempSync(join(tmpdir(), `forge-${label}-`)))
  const remove = () => rmSync(path, { recursive: true, force: true, maxRetries: 5 })
  return { path, remove, [Symbol.dispose]: remove }
}
