import { globSync, lstatSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Dsh } from '../support/rig/dsh.ts'
import { withTestPlugin } from '../support/rig/plugin.ts'

export const EDIT_ROW = 'message-forge-edit-tool'

/** Patches the profile, with the driver added. */
export const configure = (dsh: Dsh, ...patches: object[]) =>
  dsh.configure(withTestPlugin(new URL('driver-plugin.js', import.meta.url)), ...patches)

export function putFiles(folder: string, files: Iterable<readonly [string, string | Buffer | undefined]>) {
  for (const [path, content] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    if (content === undefined) rmSync(join(folder, path))
    else writeFileSync(join(folder, path), content)
  }
}

export function readTree(folder: string): Record<string, Buffer> {
  const paths = globSync(['**/*', '**/.*'], { cwd: folder }).filter((path) => lstatSync(join(folder, path)).isFile())
  return Object.fromEntries(paths.map((path) => [path.replaceAll('\\', '/'), readFileSync(join(folder, path))]))
}

export const tagIn = (text: string) => /^(?:\w.* )?\[.+#([\dA-F]{8})\]$/m.exec(text)?.[1]

/** A new session in a folder of its own, which is not the one DSH was started in. */
export async function openSession(dsh: Dsh, files: Record<string, string | Buffer> = {}) {
  const folder = mkdtempSync(join(dsh.workspace, 'session-'))
  putFiles(folder, Object.entries(files))
  const { sessionId } = await dsh.call('session.create', { cwd: folder })
  const drive = (endpoint: string, payload = {}) => dsh.call(endpoint, { sessionId, ...payload }, '/driver')
  const run = (tool: string, args: object) => drive('run', { tool, args })
  const read = (path: string, more = {}) => run('read', { file_path: path, ...more })
  return {
    id: sessionId as string,
    folder,
    drive,
    run,
    read,
    edit: (args: object) => run('edit', args),
    text: (path: string) => readFileSync(join(folder, path), 'utf8'),
    editSchema: async () => (await drive('schemas')).find(({ name }) => name === 'edit'),
  }
}

export const envelope = (...rows: string[]) => ({ input: ['*** Begin Patch', ...rows, '*** End Patch'].join('\n') })

/** The edit tool's row of the status panel. */
export async function statusOf(dsh: Dsh) {
  const { value } = await dsh.call('status.get', {}, '/message-forge-rpc')
  return value.features.find(({ name }) => name === 'editTool')
}
