// What the rollback specs share.
import { execFileSync } from 'node:child_process'
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Page } from '@playwright/test'
import { callHost } from '../dsh-tab/chat.ts'
import type { Dsh } from '../rig/dsh.ts'
import type { Step } from '../rig/model-script.ts'

export const tool = (name: string, input: object): Step => ({ tools: [[name, input]], chunk: 1000 })
export const bash = (command: string, more = {}) => tool('bash', { command, description: 'Run a command', ...more })
export const edit = (file_path: string, old_string: string, new_string: string) => [
  tool('read', { file_path }),
  tool('edit', { file_path, old_string, new_string }),
]

export function filesOf({ workspace }: Dsh) {
  const at = (path: string) => join(workspace, path)
  function describe(path: string) {
    const stat = lstatSync(at(path))
    if (stat.isSymbolicLink()) return `-> ${readlinkSync(at(path))}`
    return `${(stat.mode & 0o777).toString(8)} ${stat.isFile() ? readFileSync(at(path), 'latin1') : 'folder'}`
  }
  return {
    read: (path: string) => readFileSync(at(path), 'utf8'),
    write(files: Record<string, string | Buffer>) {
      for (const [path, content] of Object.entries(files)) {
        mkdirSync(dirname(at(path)), { recursive: true })
        writeFileSync(at(path), content)
      }
    },
    run: (script: string) => execFileSync('bash', ['-ec', script], { cwd: workspace, encoding: 'utf8' }),
    /** Every path with its mode and bytes, those in `.git` too. */
    tree: () =>
      Object.fromEntries(
        readdirSync(workspace, { recursive: true, encoding: 'utf8' }).map((path) => [path, describe(path)]),
      ),
  }
}

export async function previewUndo(dsh: Dsh, sessionId: string, prompt: string) {
  const { data } = (await dsh.events(sessionId)).findLast(
    ({ type, data }) => type === 'user/message' && data.content[0].text?.startsWith(prompt),
  )
  return callHost(dsh, 'rollback.preview', { kind: 'undo', sessionId, messageId: data.id })
}

/** What the dialog would send if the user changed no tick. */
export const defaults = ({ id, plan }, chat = true) => ({
  previewId: id,
  chat,
  files: (plan?.files ?? []).filter(({ selected }) => selected).map(({ path }) => ({ path })),
})

export const dialogOf = (page: Page) => page.frameLocator('.forge-dialog iframe')
export const composerOf = (page: Page) => page.locator('[data-composer-card]').getByRole('textbox')
export const buttonOf = (scope: Pick<Page, 'getByRole'>, name: string) =>
  scope.getByRole('button', { name, exact: true })
export const openSession = (page: Page, title: string) =>
  page.getByRole('treeitem').getByText(title, { exact: true }).first().click()
export const childrenOf = async (dsh: Dsh, sessionId: string): Promise<string[]> =>
  (await dsh.sessions())
    .filter(({ parentSessionId }) => parentSessionId === sessionId)
    .map((session) => session.sessionId)
