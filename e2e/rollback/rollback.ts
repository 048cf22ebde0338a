// What the rollback specs share.
import { execFileSync } from 'node:child_process'
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Page } from '@playwright/test'
import { callHost } from '../dsh-tab/chat.ts'
import type { Dsh } from '../support/rig/dsh.ts'
import { expect } from '../support/rig/expect.ts'
import type { Step } from '../support/rig/model-script.ts'

export const tool = (name: string, input: object): Step => ({ tools: [[name, input]], chunk: 1000 })
export const bash = (command: string, more = {}) => tool('bash', { command, description: 'Run a command', ...more })
export const edit = (file_path: string, old_string: string, new_string: string) => [
  tool('read', { file_path }),
  tool('edit', { file_path, old_string, new_string }),
]

export function filesOf({ workspace }: Pick<Dsh, 'workspace'>) {
  const at = (path: string) => join(workspace, path)
  function describe(path: string) {
    const stat = lstatSync(at(path))
    if (stat.isSymbolicLink()) return `-> ${readlinkSync(at(path))}`
    return `${(stat.mode & 0o777).toString(8)} ${stat.isFile() ? readFileSync(at(path), 'latin1') : 'folder'}`
  }
  return {
    exists: (path: string) => existsSync(at(path)),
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

export const lines = (changes: Record<number, string> = {}) =>
  Array.from({ length: 12 }, (_, at) => `${changes[at + 1] ?? `line ${at + 1}`}\n`).join('')

/** Waits for a file in the ignored folder `flags`, which the command does not name, so that it is no change of its own. */
export const waitFor = (flag: string) => `until ls flags | grep -qx ${flag}; do sleep 0.05; done`

export const GIT = 'git -c user.name=test -c user.email=test@example.invalid'

/** A session called `name`, in a new workspace of that name beside DSH's first. */
export async function projectIn(dsh: Dsh, name: string, contents: Record<string, string | Buffer> = {}) {
  const workspace = join(dirname(dsh.workspace), name)
  mkdirSync(workspace)
  const files = filesOf({ workspace })
  files.write(contents)
  const { workspaceId } = (await dsh.call('workspace.create', { path: workspace })).workspace
  const sessionId = await dsh.createSession({ workspaceId })
  await dsh.call('session.rename', { sessionId, title: name })
  const preview = (prompt: string) => previewUndo(dsh, sessionId, prompt)
  return {
    ...{ ...files, workspace, workspaceId, sessionId, preview },
    prompt: (text: string, ...steps: Step[]) => dsh.prompt(sessionId, text, ...steps),
    /** Runs a turn, and calls `save` while its last reply streams. */
    async promptAndSave(text: string, steps: Step[], save: () => unknown) {
      await dsh.send(sessionId, text, ...steps, { text: name, chunk: 100, hang: true })
      await expect.poll(() => dsh.model.hanging.has(name)).toBe(true)
      await save()
      await dsh.call('session.cancel', { sessionId })
      await dsh.waitForIdle(sessionId)
    },
    /** With the default ticks. Gives the preview, and the branch as `open`. */
    async undo(prompt: string, { chat = true } = {}) {
      const shown = await preview(prompt)
      return { ...shown, ...(await callHost(dsh, 'rollback.apply', defaults(shown, chat))) }
    },
  }
}

/** Each unticked row, with its reason. */
export const untickedIn = ({ plan }) =>
  plan.files.filter(({ selected }) => !selected).map(({ path, doubt }) => `${path}: ${doubt?.reason ?? 'conflict'}`)

/** DSH folds every workspace but the current one. */
export async function openProject(page: Page, name: string) {
  const rows = page.getByRole('treeitem').getByText(name, { exact: true })
  await rows.first().waitFor()
  if ((await rows.count()) === 1) await rows.click()
  await rows.nth(1).click()
}
