// Blobs that stay on disk. Node's own cannot go to another thread, and fail as soon as DSH appends to their file.
import { appendFileSync, fstatSync, mkdirSync, openSync, readFileSync, readSync, unlinkSync } from 'node:fs'
import { join } from 'node:path'
import { transferHandlers } from 'comlink'
import { type Bytes, decodeText, slicesOf } from '../engine/container/bytes.ts'
import type { Store } from '../engine/container/store.ts'

/** A stretch of an open file, or a little text such as a page's head. */
type Extent = { fd: number; start: number; length: number } | Uint8Array

function cut(extent: Extent, from: number, to: number): Extent {
  if (extent instanceof Uint8Array) return extent.subarray(from, to)
  return { fd: extent.fd, start: extent.start + from, length: Math.min(to, extent.length) - from }
}

/** Only `join` can put these together: `new Blob` takes one for empty. */
class DiskBlob extends Blob {
  readonly extents: Extent[]
  override readonly size: number

  constructor(extents: Extent[]) {
    super([])
    this.extents = extents
    this.size = extents.reduce((sum, { length }) => sum + length, 0)
  }

  override slice(start = 0, end = this.size) {
    const [from = 0, to = 0] = [start, end].map((at) => (at < 0 ? this.size + at : at))
    const inside: Extent[] = []
    let at = 0
    for (const extent of this.extents) {
      if (Math.max(from, at) < Math.min(to, at + extent.length))
        inside.push(cut(extent, Math.max(from - at, 0), to - at))
      at += extent.length
    }
    return new DiskBlob(inside)
  }

  override bytes() {
    const bytes = new Uint8Array(Buffer.allocUnsafeSlow(this.size).buffer)
    let at = 0
    for (const extent of this.extents) {
      if (extent instanceof Uint8Array) bytes.set(extent, at)
      else if (readSync(extent.fd, bytes, at, extent.length, extent.start) < extent.length)
        return Promise.reject(
          Object.assign(new Error('The file was cut short while it was read.'), { syscall: 'read' }),
        )
      at += extent.length
    }
    return Promise.resolve(bytes)
  }

  override arrayBuffer = async () => (await this.bytes()).buffer
  override text = async () => decodeText(await this.bytes())
  override stream = () => ReadableStream.from(slicesOf(this))
}

transferHandlers.set('disk-blob', {
  canHandle: (value) => value instanceof DiskBlob,
  serialize: (file) => [(file as DiskBlob).extents, []],
  deserialize: (extents) => new DiskBlob(extents as Extent[]),
})

/** The file as long as it is now. It stays open until the command ends. A pipe is read whole. */
export function openOnDisk(path: string): Blob {
  const fd = openSync(path, 'r')
  const stats = fstatSync(fd)
  return new DiskBlob([stats.isFile() ? { fd, start: 0, length: stats.size } : readFileSync(fd)])
}

/** It loses its name before it is written to, so nothing of it is left however the command ends. */
function openNameless(folder: string) {
  const path = join(folder, `.message-forge-${crypto.randomUUID()}`)
  mkdirSync(folder, { recursive: true })
  const fd = openSync(path, 'wx+', 0o600)
  unlinkSync(path)
  return fd
}

/** Not in the system's folder for temporary files, which is often memory itself. */
export function storeIn(folder: string): Store {
  let fd: number | undefined
  let size = 0
  function append(bytes: Bytes) {
    const extent = { fd: (fd ??= openNameless(folder)), start: size, length: bytes.length }
    appendFileSync(fd, bytes)
    size += bytes.length
    return new DiskBlob([extent])
  }
  function extentsOf(part: Blob | string) {
    if (typeof part === 'string') return [Buffer.from(part)]
    if (part instanceof DiskBlob) return part.extents
    throw new Error('Only what the store keeps can be joined.')
  }
  return {
    keep: (part) =>
      part instanceof Blob ? part.arrayBuffer().then((all) => append(new Uint8Array(all))) : append(part),
    join: (parts) => new DiskBlob(parts.flatMap<Extent>(extentsOf)),
  }
}
