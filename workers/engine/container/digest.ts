import { sha256 } from '@noble/hashes/sha2.js'
import { bytesToHex } from '@noble/hashes/utils.js'
import { slicesOf } from './bytes.ts'

export const sha256OfBytes = (bytes: Uint8Array) => bytesToHex(sha256(bytes))

/** Not by `crypto.subtle`, which a page on a plain-HTTP host lacks and which needs the whole file in memory. */
export async function sha256Of(file: Blob) {
  const hash = sha256.create()
  for await (const bytes of slicesOf(file)) hash.update(bytes)
  return bytesToHex(hash.digest())
}
