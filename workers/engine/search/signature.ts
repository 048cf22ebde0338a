// A Bloom filter of every four bytes in a session's text. It rules out most sessions before their text is loaded,
// and it needs no word boundaries, so Chinese and parts of words work like the rest.
import { type Bytes, encodeText } from '../container/bytes.ts'

const GRAM_BYTES = 4
/** A signature has about one bit for each character, between these powers of two. */
const [LEAST_BITS_LOG, MOST_BITS_LOG] = [10, 21]
/** Fibonacci hashing: the high bits of the product are the hash. */
const MULTIPLIER = 0x9e3779b1

/** Texts that match in any case are equal in upper case. */
function eachHash(text: string, visit: (hash: number) => void) {
  const bytes = encodeText(text.toUpperCase())
  for (let at = 0, gram = 0; at < bytes.length; at++) {
    gram = (gram << 8) | (bytes[at] ?? 0)
    if (at >= GRAM_BYTES - 1) visit(Math.imul(gram, MULTIPLIER))
  }
}

const shiftFor = ({ length }: Bytes) => Math.clz32(8 * length) + 1

export function signatureOf(texts: string[]): Bytes {
  const characters = texts.reduce((sum, { length }) => sum + length, 1)
  const bitsLog = Math.min(Math.max(Math.ceil(Math.log2(characters)), LEAST_BITS_LOG), MOST_BITS_LOG)
  const signature = new Uint8Array(2 ** bitsLog / 8)
  const shift = shiftFor(signature)
  function set(hash: number) {
    const bit = hash >>> shift
    signature[bit >> 3] = (signature[bit >> 3] ?? 0) | (1 << (bit & 7))
  }
  for (const text of texts) eachHash(text, set)
  return signature
}

/** A test that the signature of any texts passes if they hold all the terms. */
export function signatureTest(terms: string[]) {
  const hashes: number[] = []
  for (const piece of terms.flatMap((term) => term.split(/\p{Surrogate}/u)))
    eachHash(piece, (hash) => hashes.push(hash))
  return (signature: Bytes) => {
    const shift = shiftFor(signature)
    return hashes.every((hash) => (signature[hash >>> (shift + 3)] ?? 0) & (1 << ((hash >>> shift) & 7)))
  }
}
