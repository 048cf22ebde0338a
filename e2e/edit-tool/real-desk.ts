// The editor on a real folder, for real servers and formatters to look at.
import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { Desk, type Files } from '../../plugin-host/edit-tool/editor.fixture.ts'
import { ROOT } from '../support/rig/paths.ts'
import { scratchFolder } from '../support/rig/scratch.ts'

export async function open(files: Files, config = {}) {
  const folder = scratchFolder('lsp')
  // The time limit is tested on its own; a busy machine must not reach it here.
  const desk = await Desk.open(files, { root: folder.path, config: { lspTimeoutMs: 50_000, ...config } })
  onTestFinished(() => desk.editor.dispose().then(folder.remove))
  return Object.assign(desk, { root: folder.path })
}

export const diagnosticsOf = (report: string) => report.slice(report.indexOf('Diagnostics')).split('\n').filter(Boolean)

export const PROGRAMS = join(ROOT, 'node_modules/.bin')

export function setPath(...folders: string[]) {
  vi.stubEnv('PATH', folders.join(delimiter))
  onTestFinished(() => void vi.unstubAllEnvs())
}

/** Installs one of the project's own tools into a workspace. */
export function install(root: string, name: string) {
  mkdirSync(join(root, 'node_modules/.bin'), { recursive: true })
  symlinkSync(join(PROGRAMS, name), join(root, 'node_modules/.bin', name))
}

/** A program that does nothing but leave a file `ran` in `root`. */
export function putTrap(root: string, path: string) {
  mkdirSync(dirname(join(root, path)), { recursive: true })
  writeFileSync(join(root, path), `#!/bin/sh\n: > '${root}/ran'\n`)
  chmodSync(join(root, path), 0o755)
}
