// What crashes, disks and scripts do to a file's frames.
import { aFrame, destroyFrame, editFrames, junk } from '../edits.ts'
import { jsonl, zframe } from '../storage.ts'

const editLastFrame = (log, edit) => editFrames(log, (frames) => edit(frames.at(-1)))
const editAtMessage = (log, rng, edit) => editFrames(log, (frames) => edit(frames, aFrame(frames, rng)))

function tear(frame, rng) {
  frame.bytes = frame.bytes.subarray(0, rng.int(12, frame.bytes.length - 12))
  frame.rows = []
}

export const tornTail = (log, rng) => editLastFrame(log, (frame) => tear(frame, rng))
export const tornFrameThenAppends = (log, rng) => destroyFrame(log, rng, (frame) => tear(frame, rng))
export const tornInsideChecksum = (log) => editLastFrame(log, (frame) => (frame.bytes = frame.bytes.subarray(0, -2)))
export const zeroFilledTail = (log, rng) =>
  editFrames(log, (frames) => frames.push(junk(Buffer.alloc(rng.int(200, 4096)))))
export const garbageTail = (log, rng) => editFrames(log, (frames) => frames.push(junk(rng.bytes(rng.int(20, 600)))))

export const plainRowsAppended = (log) =>
  editFrames(log, (frames) => {
    for (const frame of frames.slice(-4)) frame.bytes = Buffer.from(jsonl(frame.rows))
  })

/** DSH went on writing frames after a script had appended plain rows. */
export const plainRowsBetweenFrames = (log, rng) =>
  editAtMessage(log, rng, (frames, at) => {
    for (const frame of frames.slice(at, at + rng.int(1, 3))) frame.bytes = Buffer.from(jsonl(frame.rows))
  })

export const unterminatedLastRow = (log) =>
  editLastFrame(log, (frame) => (frame.bytes = zframe(jsonl(frame.rows).trimEnd())))

export const zeroedMiddle = (log, rng) =>
  editAtMessage(log, rng, (frames, at) => {
    for (const frame of frames.slice(at, at + rng.int(1, 4))) Object.assign(frame, junk(frame.bytes.fill(0)))
  })

/** A disk knows nothing of frames: the hole starts inside one and ends inside another. */
export const zeroedSector = (log, rng) =>
  editAtMessage(log, rng, (frames, at) => {
    let left = rng.pick([512, 1024, 4096])
    let from = rng.int(0, frames[at].bytes.length - 1)
    for (const frame of frames.slice(at)) {
      if (left <= 0) break
      frame.bytes.fill(0, from, Math.min(frame.bytes.length, from + left))
      frame.rows = []
      left -= frame.bytes.length - from
      from = 0
    }
  })

export const bitFlipInFrame = (log, rng) =>
  destroyFrame(log, rng, ({ bytes }) => (bytes[rng.int(14, bytes.length - 8)] ^= 1 << rng.int(0, 7)))

export const wrongChecksum = (log, rng) =>
  editAtMessage(log, rng, (frames, at) => (frames[at].bytes[frames[at].bytes.length - 2] ^= 0x55))

/** All that follows the magic number still decodes and verifies, so the frame's rows must survive. */
export const brokenFrameMagic = (log, rng) =>
  editAtMessage(log, rng, (frames, at) => (frames[at].bytes[rng.int(0, 3)] ^= rng.int(1, 255)))

export function garbageBetweenFrames(log, rng) {
  const decoy = Buffer.concat([rng.bytes(30), Buffer.from('28b52ffd', 'hex'), rng.bytes(60)])
  return editAtMessage(log, rng, (frames, at) => frames.splice(at, 0, junk(decoy)))
}

/** One wrong bit in a block's length makes the rest of the file look like a torn last write. */
export const blockLengthRunsPastEnd = (log, rng) => destroyFrame(log, rng, ({ bytes }) => (bytes[8] ^= 0x80))

export const lostLeadingFrames = (log, rng) =>
  editFrames(log, (frames) => frames.splice(1, rng.int(1, frames.length >> 1)))
export const lostMiddleFrames = (log, rng) => editAtMessage(log, rng, (frames, at) => frames.splice(at, rng.int(1, 5)))
export const lostTrailingFrames = (log, rng) =>
  editFrames(log, (frames) => frames.splice(-rng.int(1, frames.length >> 1)))
export const frameWrittenTwice = (log, rng) => editAtMessage(log, rng, (frames, at) => frames.splice(at, 0, frames[at]))

export function framesOutOfOrder(log, rng) {
  let rows
  const shuffled = editAtMessage(log, rng, (frames, at) => {
    rows = frames.flatMap((frame) => frame.rows)
    frames.splice(at + rng.int(1, 4), 0, ...frames.splice(at, 1))
  })
  return { ...shuffled, rows }
}

export const fileConcatenatedWithOlderCopy = (log) =>
  editFrames(log, (frames) => frames.unshift(...frames.slice(0, frames.length >> 1)))

/** A backup replaced the file under a running DSH, which went on from the seq in its memory. */
export const olderCopyRestored = (log, rng) =>
  editFrames(log, (frames) => {
    const turnEnds = [...frames.keys()].filter((index) => frames[index].rows.some(({ type }) => type === 'turn/end'))
    const turn = rng.int(0, turnEnds.length - 4)
    // The backup and the restore each came between turns, or inside one.
    const after = (index) => rng.pick([turnEnds[index] + 1, rng.int(turnEnds[index] + 1, turnEnds[index + 1])])
    const [from, to] = [after(turn), after(turn + 2)]
    frames.splice(from, to - from)
  })
