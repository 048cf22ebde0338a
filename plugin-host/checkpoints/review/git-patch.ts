// Changes as `git apply` takes them. Text is Latin-1 here, so that any encoding and any line ending passes through.
import { deflateSync } from 'node:zlib'
import { blobIdOf } from '../capture/git-repository.ts'
import { hunksOf, MAX_DIFF_BYTES } from '../plan/differences.ts'
import { isBinary } from '../plan/merge-text.ts'
import { type Covered, sameContent, type State } from '../storage/entries.ts'
import type { Objects } from '../storage/objects.ts'
import { bytesIn } from './lines.ts'

const BASE_85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~'
/** A line of a binary patch starts with the letter that counts its bytes. */
const LINE_SIZES = BASE_85.slice(10, 62)

export interface PatchedFile {
  oldPath: string
  path: string
  from: State
  to: State
}

function quoted(path: string) {
  if (/^[\w./@+=,-]+$/.test(path)) return path
  const octal = (character: string) => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`
  return `"${Buffer.from(path)
    .toString('latin1')
    .replace(/[^ -~]|["\\]/g, octal)}"`
}

const gitModeOf = ({ type, mode }: Covered) => (type === 'link' ? '120000' : mode & 0o100 ? '100755' : '100644')

function literal(bytes: Buffer) {
  const packed = deflateSync(bytes)
  const lines = [`literal ${bytes.length}`]
  for (let start = 0; start < packed.length; start += LINE_SIZES.length) {
    const piece = packed.subarray(start, start + LINE_SIZES.length)
    const padded = Buffer.concat([piece], Math.ceil(piece.length / 4) * 4)
    let line = LINE_SIZES.charAt(piece.length - 1)
    for (let at = 0; at < padded.length; at += 4) {
      const word = padded.readUInt32BE(at)
      for (let power = 4; power >= 0; power--) line += BASE_85.charAt(Math.floor(word / 85 ** power) % 85)
    }
    lines.push(line)
  }
  return [...lines, '']
}

function bodyOf(old: Buffer, next: Buffer, oldName: string, newName: string) {
  const isText = [old, next].every((bytes) => bytes.length <= MAX_DIFF_BYTES && !isBinary(bytes))
  const hunks = isText && hunksOf(old.toString('latin1'), next.toString('latin1'))
  if (!hunks) return ['GIT binary patch', ...literal(next), ...literal(old)]
  if (hunks.length === 0) return []
  const range = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`
  return [
    `--- ${oldName}`,
    `+++ ${newName}`,
    ...hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
      ...lines,
    ]),
  ]
}

function linesFor(objects: Objects, { oldPath, path, from, to }: PatchedFile, hashBytes: number) {
  const [source, target] = [from ? oldPath : path, to ? path : oldPath]
  const [oldName, newName] = [quoted(`a/${source}`), quoted(`b/${target}`)]
  const [oldMode, newMode] = [from && gitModeOf(from), to && gitModeOf(to)]
  const lines: string[] = []
  if (!oldMode && newMode) lines.push(`new file mode ${newMode}`)
  else if (oldMode && !newMode) lines.push(`deleted file mode ${oldMode}`)
  else if (oldMode && newMode && oldMode !== newMode) lines.push(`old mode ${oldMode}`, `new mode ${newMode}`)
  if (source !== target) lines.push(`rename from ${quoted(source)}`, `rename to ${quoted(target)}`)
  const head = [`diff --git ${oldName} ${newName}`, ...lines]
  if (sameContent(from, to)) return lines.length > 0 ? head : []

  const [old, next] = [bytesIn(objects, from), bytesIn(objects, to)]
  const idOf = (state: State, bytes: Buffer) => (state ? blobIdOf(bytes, hashBytes) : '0'.repeat(2 * hashBytes))
  const index = `index ${idOf(from, old)}..${idOf(to, next)}${oldMode && oldMode === newMode ? ` ${oldMode}` : ''}`
  return [...head, index, ...bodyOf(old, next, from ? oldName : '/dev/null', to ? newName : '/dev/null')]
}

/** `hashBytes` is the length of the repository's object ids. */
export function gitPatch(objects: Objects, files: PatchedFile[], hashBytes = 20) {
  // Git changes a file into a link by deleting the one and making the other.
  const entries = files.flatMap((file) =>
    file.from && file.to && file.from.type !== file.to.type
      ? [
          { ...file, to: null },
          { ...file, from: null },
        ]
      : file,
  )
  // A path is freed before it is used again.
  const rankOf = ({ from, to }: PatchedFile) => (!to ? 0 : from ? 1 : 2)
  const lines = entries.sort((a, b) => rankOf(a) - rankOf(b)).flatMap((file) => linesFor(objects, file, hashBytes))
  return Buffer.from(lines.map((line) => `${line}\n`).join(''), 'latin1')
}
