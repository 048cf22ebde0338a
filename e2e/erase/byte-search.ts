// A search for a secret that shares no code with the product's.
import { readdirSync, readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { constants, zstdDecompressSync } from 'node:zlib'

const ZSTD_MAGIC = Buffer.of(0x28, 0xb5, 0x2f, 0xfd)

/** Whatever decodes from each place where a frame might begin, also in a database's free pages. */
function* framesIn(bytes: Buffer) {
  for (let at = bytes.indexOf(ZSTD_MAGIC); at >= 0; at = bytes.indexOf(ZSTD_MAGIC, at + 1)) {
    try {
      yield Buffer.from(zstdDecompressSync(bytes.subarray(at), { finishFlush: constants.ZSTD_e_flush }))
    } catch {
      // It was no frame.
    }
  }
}

/** A block that spans pages is in one piece only through SQLite. */
function blocksIn(path: string) {
  using db = new DatabaseSync(path, { readOnly: true })
  const rows = db.prepare('SELECT data FROM blocks').all()
  return rows.map(({ data }) => zstdDecompressSync(data))
}

/** The files below `folder` that hold either half of the value, or its Base64 or hex. Stream chunks are joined. */
export function filesHolding(folder: string, value: string) {
  const bytes = Buffer.from(value)
  const half = Math.floor(value.length / 2)
  const encoded = [0, 1, 2].map((skip) => bytes.subarray(skip).toString('base64').slice(0, -4))
  const needles = [value.slice(0, half), value.slice(half), bytes.toString('hex'), ...encoded]
  function holds(path: string) {
    const raw = readFileSync(path)
    const blocks = path.endsWith('store.db') ? blocksIn(path) : []
    const text = [raw, ...framesIn(raw), ...blocks].map((part) => part.toString('latin1')).join('')
    return [text, text.replaceAll('","', '')].some((each) => needles.some((needle) => each.includes(needle)))
  }
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter(holds)
    .map((path) => relative(folder, path))
    .sort()
}
