// No test can click through the system's folder dialog. The page gets a real handle to a copy in its private file
// system instead, and the copy is carried back to the disk afterwards.
import { globSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import type { Page } from '@playwright/test'

/** Each file's content in Base64, by its path. */
export type Tree = Record<string, string>

export const readTree = (root: string): Tree =>
  Object.fromEntries(
    globSync('**', { cwd: root })
      .filter((path) => statSync(join(root, path)).isFile())
      .map((path) => [path.replaceAll(sep, '/'), readFileSync(join(root, path), 'base64')]),
  )

export function writeTree(root: string, tree: Tree) {
  rmSync(root, { recursive: true, force: true })
  for (const [path, content] of Object.entries(tree)) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), content, 'base64')
  }
}

export const offerFolder = (page: Page, tree: Tree) =>
  page.evaluate(async (tree) => {
    const root = await (await navigator.storage.getDirectory()).getDirectoryHandle('sessions', { create: true })
    for (const [path, content] of Object.entries(tree)) {
      const names = path.split('/')
      let folder = root
      for (const name of names.slice(0, -1)) folder = await folder.getDirectoryHandle(name, { create: true })
      const file = await (await folder.getFileHandle(names.at(-1), { create: true })).createWritable()
      await file.write(Uint8Array.fromBase64(content))
      await file.close()
    }
    window.showDirectoryPicker = async () => root
  }, tree)

export const offeredFolder = (page: Page): Promise<Tree> =>
  page.evaluate(async () => {
    const tree = {}
    async function walk(folder, prefix) {
      for await (const handle of folder.values()) {
        if (handle.kind === 'directory') await walk(handle, `${prefix}${handle.name}/`)
        else tree[prefix + handle.name] = (await (await handle.getFile()).bytes()).toBase64()
      }
    }
    await walk(await window.showDirectoryPicker(), '')
    return tree
  })
