import { existsSync } from 'node:fs'
import { cp, mkdir, open, readdir, rename, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { hasCode } from '../reason.ts'

/** DSH reads only files with a log's name, so it never meets half of one. */
async function copyWhole(from: string, to: string) {
  const part = `${to}.part`
  await cp(from, part, { preserveTimestamps: true, verbatimSymlinks: true })
  const file = await open(part, 'r+')
  await file.sync().finally(() => file.close())
  await rename(part, to)
}

async function copyMissing(from: string, to: string) {
  await mkdir(to, { recursive: true, mode: 0o700 })
  for (const entry of await readdir(from, { withFileTypes: true })) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)]
    if (entry.isDirectory()) await copyMissing(source, target)
    else if (!existsSync(target) && !entry.name.endsWith('.part')) await copyWhole(source, target)
  }
}

/** It overwrites nothing, so a move that was killed between two disks can be made again, either way. */
export async function moveFolder(from: string, to: string) {
  await mkdir(dirname(to), { recursive: true, mode: 0o700 })
  try {
    await rename(from, to)
  } catch (error) {
    if (!hasCode(error, 'EXDEV') && !existsSync(to)) throw error
    await copyMissing(from, to)
    await rm(from, { recursive: true })
  }
}
