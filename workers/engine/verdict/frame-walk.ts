// DSH finds a log's frames by their lengths alone, and only then decodes them. This finds where that goes wrong.
import { hasAt, readRange } from '../container/bytes.ts'
import { frameAt, MAGIC, RESERVED_FLAGS } from '../container/frames.ts'
import type { Piece } from '../container/scan.ts'
import { KIB, MAX_FRAME_BYTES } from '../limits.ts'

export interface FrameFault {
  /** `cut`: DSH takes all from here on for an interrupted write, and drops it without a word. */
  kind: 'magic' | 'layout' | 'content' | 'cut'
  byte: number
}

async function frameFrom(file: Blob, start: number) {
  for (let size = 16 * KIB; ; size *= 8) {
    const bytes = await readRange(file, start, start + size)
    // DSH believes any length.
    const frame = frameAt(bytes, 0, Infinity)
    if ((bytes[MAGIC.length] ?? 0) & RESERVED_FLAGS) frame.state = 'invalid'
    if (frame.state !== 'cut' || start + size >= file.size || size >= MAX_FRAME_BYTES) return { ...frame, bytes }
  }
}

export async function frameFaultOf(file: Blob, pieces: Piece[]): Promise<FrameFault | undefined> {
  let undecodable: FrameFault | undefined
  let byte = 0
  for (const { kind, start, end } of pieces) {
    if (byte === start && kind === 'frames') byte = end
    while (byte < end) {
      const frame = await frameFrom(file, byte)
      if (frame.state === 'cut' || frame.bytes.length < MAGIC.length) return undecodable ?? { kind: 'cut', byte }
      if (frame.state === 'invalid') return { kind: hasAt(frame.bytes, MAGIC) ? 'layout' : 'magic', byte }
      if (kind !== 'frames') undecodable ??= { kind: 'content', byte }
      byte += frame.end
    }
  }
  return undecodable
}
