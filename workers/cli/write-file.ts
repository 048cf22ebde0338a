import { link, mkdir, rename, rm, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'

/** Never overwrites, and never leaves half a file under the final name, where DSH would trip over it. */
export async function writeNewFile(path: string, content: Blob) {
  const partial = `${path}.${process.pid}.partial`
  await mkdir(dirname(path), { recursive: true })
  try {
    await writeFile(partial, content.stream(), { flag: 'wx', flush: true, mode: 0o600 })
    await link(partial, path).catch((error: unknown) => {
      // Some file systems, such as FAT, have no hard links. They report an existing name first.
      if ((error as NodeJS.ErrnoException).code === 'EEXIST') throw error
      return rename(partial, path)
    })
  } finally {
    await rm(partial, { force: true })
  }
}
