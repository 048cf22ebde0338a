// Files that arrive in pieces, because DSH limits the size of a request.
import { MAX_DECODED_BYTES, MIB } from '../../workers/engine/host.ts'
import { HostRefusal } from '../protocol/endpoint.ts'
import { badRequest } from '../protocol/refusals.ts'

const ABANDONED_AFTER_MS = 5 * 60_000

export const tooLarge = (mib = MAX_DECODED_BYTES / MIB) =>
  new HostRefusal('too-large', `The file is larger than ${mib} MiB.`, `文件超过 ${mib} MiB。`)

export class Uploads {
  readonly #open = new Map<string, { file: Blob; expiry: NodeJS.Timeout }>()

  /** A piece that is refused ends its upload. */
  add(id: string, offset: number, base64: string) {
    const before = this.#open.has(id) ? this.take(id) : new Blob([])
    const piece = Buffer.from(base64, 'base64')
    if (piece.length !== Buffer.byteLength(base64, 'base64')) throw badRequest('the piece is not base64')
    if (offset !== before.size) throw badRequest(`the next piece starts at ${before.size}, not at ${offset}`)
    const held = [...this.#open.values()].reduce((sum, { file }) => sum + file.size, before.size)
    if (held + piece.length > MAX_DECODED_BYTES) throw tooLarge()
    const expiry = setTimeout(() => this.#open.delete(id), ABANDONED_AFTER_MS).unref()
    this.#open.set(id, { file: new Blob([before, piece]), expiry })
  }

  take(id: string) {
    const upload = this.#open.get(id)
    if (!upload) throw badRequest(`there is no upload "${id}"`)
    clearTimeout(upload.expiry)
    this.#open.delete(id)
    return upload.file
  }
}
