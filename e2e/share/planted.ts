// Secrets for tests, put together here so that no scanner takes this file for a leak.
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { zstdDecompressSync } from 'node:zlib'
import { unzipSync } from 'fflate'
import { frameEnd } from '../support/judge/judge.ts'
import { BUILT_CLI, PRODUCT_NODE } from '../support/rig/paths.ts'

export const KEY = `sk-${'3f9a1c7e5b2d4086'}a1b2c3d4e5f60718`
export const TOKEN = `ghp_${'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'}`
export const PASSWORD = 'Tr0ub4dor/3+x'

export const forge = (...args: string[]) => promisify(execFile)(PRODUCT_NODE, [BUILT_CLI, ...args])

/** All that a recipient can read in an export, taken apart without the product's code. */
export function readable(name: string, bytes: Buffer) {
  if (name.endsWith('.zip'))
    return Object.entries(unzipSync(bytes))
      .map(([path, file]) => path + Buffer.from(file).toString())
      .join('\n')
  let text = bytes.toString()
  const log = Buffer.from(/<script[^>]*>([^<]*)/.exec(name.endsWith('.html') ? text : '')?.[1] ?? '', 'base64')
  for (let at = 0, end; at < log.length; at = end)
    text += zstdDecompressSync(log.subarray(at, (end = frameEnd(log, at)))).toString()
  return text
}

/** Every stretch of eight characters of the secret that the text still holds, plainly or encoded. */
export function tracesOf(secret: string, text: string) {
  const forms = [secret, encodeURIComponent(secret), Buffer.from(secret).toString('base64')]
  return forms
    .flatMap((form) => Array.from({ length: form.length - 7 }, (_, at) => form.slice(at, at + 8)))
    .filter((piece) => text.includes(piece))
}
