// A workspace may still hold a secret that was erased from the store, and the next scan would store it again.
// So the store keeps salted hashes, by which it knows such a file and leaves it uncovered.
import { createHash, randomBytes } from 'node:crypto'
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Refused } from '../refusal.ts'

const VERSION = 1
const MULTIPLIER = 0x9e3779b1
/** Few enough to tell next to nothing of the value, and enough that the hash is seldom needed. */
const SKETCH_SHIFT = 16

interface Fingerprint {
  length: number
  /** The top bits of a rolling hash. */
  sketch: number
  salt: string
  hash: string
}

const pathIn = (folder: string) => join(folder, 'withheld.json')
const hashOf = (salt: string, bytes: Uint8Array) => createHash('sha256').update(salt).update(bytes).digest('hex')
const rolled = (sum: number, byte = 0) => Math.imul(sum + byte, MULTIPLIER)

function occursIn(bytes: Uint8Array, { length, sketch, salt, hash }: Fingerprint) {
  if (bytes.length < length) return false
  let [sum, weight] = [0, 1]
  for (let at = 0; at < length; at++) [sum, weight] = [rolled(sum, bytes[at]), rolled(weight)]
  for (let end = length; end <= bytes.length; end++) {
    if (sum >>> SKETCH_SHIFT === sketch && hashOf(salt, bytes.subarray(end - length, end)) === hash) return true
    sum = rolled(sum - Math.imul(bytes[end - length] ?? 0, weight), bytes[end])
  }
  return false
}

function read(folder: string) {
  if (!existsSync(pathIn(folder))) return []
  const stored = JSON.parse(readFileSync(pathIn(folder), 'utf8')) as { version: number; fingerprints: Fingerprint[] }
  if (stored.version === VERSION) return stored.fingerprints
  throw new Refused('newer-format', `A newer Message Forge wrote ${pathIn(folder)}. Update it.`)
}

/** Call it while holding the store's write lock, and begin a new epoch. */
export function withhold(folder: string, spellings: Uint8Array[]) {
  const fingerprints = read(folder)
  for (const bytes of spellings) {
    if (fingerprints.some((known) => occursIn(bytes, known))) continue
    const salt = randomBytes(16).toString('hex')
    const sketch = bytes.reduce((sum, byte) => rolled(sum, byte), 0) >>> SKETCH_SHIFT
    fingerprints.push({ length: bytes.length, sketch, salt, hash: hashOf(salt, bytes) })
  }
  const part = `${pathIn(folder)}.part`
  writeFileSync(part, JSON.stringify({ version: VERSION, fingerprints }), { mode: 0o600, flush: true })
  renameSync(part, pathIn(folder))
}

/** Tells whether a file's bytes hold an erased secret, also one that another process has erased since. */
export function withholder(folder: string, epoch: () => number) {
  let known: { epoch: number; fingerprints: Fingerprint[] } | undefined
  return (bytes: Uint8Array) => {
    const now = epoch()
    if (known?.epoch !== now) known = { epoch: now, fingerprints: read(folder) }
    return known.fingerprints.some((fingerprint) => occursIn(bytes, fingerprint))
  }
}
