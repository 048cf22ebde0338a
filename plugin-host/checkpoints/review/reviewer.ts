import { remember } from '../../remember.ts'
import { shownText } from '../capture/attribution.ts'
import { GitRepository } from '../capture/git-repository.ts'
import type { Scanner } from '../capture/scanner.ts'
import { childPath, relativePath } from '../paths.ts'
import { sideOf } from '../plan/differences.ts'
import { capped } from '../plan/facts.ts'
import { mergeSteps } from '../plan/merge-states.ts'
import { Refused } from '../refusal.ts'
import { kindOf } from '../storage/entries.ts'
import type { Sliced, Storage } from '../storage/storage.ts'
import type { Turns } from '../types.ts'
import { type FileChange, type FileWork, partsOf, type Sides } from './file-work.ts'
import { gitPatch, type PatchedFile } from './git-patch.ts'
import { diffedParts, type FoundHunk } from './hunks.ts'
import { editsBetween, linesIn } from './lines.ts'
import { othersFiles } from './others.ts'
import { isIgnored, type TurnWork, workIn } from './turn-work.ts'
import type {
  Absence,
  Author,
  CountedFile,
  Counts,
  FileAddress,
  Patch,
  Review,
  ReviewedFile,
  Selected,
} from './types.ts'

/** Of a turn in a list of turns. */
const COUNTED_FILES = 50
/** A review has the hunks of its first files, while they are few enough to draw at once. */
const SHOWN_FILES = 50
const SHOWN_LINES = 2000
const CACHED_COUNTS = 50_000

type LineCounts = Pick<CountedFile, 'added' | 'removed' | 'omitted'>

const sumOf = (counts: LineCounts[]) => ({
  added: counts.reduce((sum, { added }) => sum + added, 0),
  removed: counts.reduce((sum, { removed }) => sum + removed, 0),
})

function absenceOfAll(files: CountedFile[]): Absence | undefined {
  if (files.length === 0 || files.some(({ absence }) => !absence)) return undefined
  return files.every(({ absence }) => absence === 'reverted') ? 'reverted' : 'out'
}

const endsOf = ({ changes }: FileWork<Sides>) => ({ from: changes[0]?.from ?? null, to: changes.at(-1)?.to ?? null })

const authorOf = ({ span, step: { call, time }, doubt }: FileChange): Author => ({
  messageId: span.messageId,
  time,
  tool: call?.tool,
  command: call && call.kind !== 'edit' ? shownText(call) : undefined,
  callId: call?.loggedId,
  isUnsure: doubt !== undefined && doubt.reason !== 'moved-in',
})

export const noSuchChange = (path: string) =>
  new Refused('bad-request', `These turns have no such change to ${path}.`, { paths: [path] })

/** Tells what turns changed, as sliced work. It writes nothing to a workspace. */
export class Reviewer {
  readonly #storage: Storage
  readonly #scanner: Scanner
  /** By the hashes of both sides. */
  readonly #counts = new Map<string, LineCounts>()

  constructor(storage: Storage, scanner: Scanner) {
    this.#storage = storage
    this.#scanner = scanner
  }

  /** For each group of the session's prompts. */
  *count(place: Omit<Turns, 'messageIds'>, groups: string[][]): Sliced<Counts[]> {
    const counts: Counts[] = []
    for (const messageIds of groups) {
      const work = yield* workIn(this.#storage, { ...place, messageIds })
      const files: CountedFile[] = []
      for (const file of work.files) {
        files.push(this.#counted(file, work.absenceOf(file)))
        yield
      }
      counts.push({
        files: { items: files.slice(0, COUNTED_FILES), total: files.length },
        ...sumOf(files),
        absence: absenceOfAll(files),
      })
    }
    return counts
  }

  /** With `only`, it has that file alone, and its hunks however many. */
  *review(turns: Turns, only?: FileAddress): Sliced<Review> {
    const work = yield* workIn(this.#storage, turns, { checksRivals: true })
    let room = SHOWN_LINES
    function* described<File extends FileWork<Sides>>(
      files: File[],
      describe: (file: File, wantsHunks: (counted: CountedFile) => boolean) => ReviewedFile,
    ) {
      const reviewed: ReviewedFile[] = []
      for (const file of files.filter(({ path }) => !only || path === only.path)) {
        const fits = (lines: number) => reviewed.length < SHOWN_FILES && lines <= room && (room -= lines) >= 0
        reviewed.push(describe(file, ({ added, removed }) => Boolean(only) || fits(added + removed)))
        yield undefined
      }
      return reviewed
    }
    const files = yield* described(only?.byOthers ? [] : work.files, (file, wants) => this.#own(work, file, wants))
    const others = yield* described(
      only && !only.byOthers ? [] : othersFiles(this.#storage, turns.workspace, work.spans, work.asRecorded),
      (file, wants) => this.#reviewed(file, this.#counted(file), wants),
    )
    if (only && files.length + others.length === 0) throw noSuchChange(only.path)
    return {
      files,
      absence: absenceOfAll(files),
      others,
      notCovered: capped(work.notCovered),
      recordedIds: work.spans.map(({ messageId }) => messageId),
    }
  }

  /** It applies to the files as they were before the turns, and holds none of what others changed in between. */
  *patch(turns: Turns, selection: Selected[], deadline: number): Sliced<Patch> {
    const { objects, trees } = this.#storage
    const work = yield* workIn(this.#storage, turns)
    // The snapshots of a turn that has not ended do not tell which of its new files are ignored.
    const isOpen = work.spans.some(({ complete }) => !complete)
    const now = isOpen ? (yield* this.#scanner.snapshot(turns.workspace, deadline)).root : undefined
    // Git reads the paths of a patch from the top of the repository, wherever it is run.
    const git = GitRepository.around(turns.workspace)
    const fromTop = (path: string) => childPath(git ? relativePath(git.root, turns.workspace) : '', path)
    const byPath = new Map(work.files.map((file) => [file.path, file]))
    const [files, leftOut]: [PatchedFile[], string[]] = [[], []]
    for (const [path, without] of new Map(selection.map((each) => [each.path, each.without]))) {
      const file = byPath.get(path)
      if (!file) throw noSuchChange(path)
      if (work.isPrivate(file) || (now && isIgnored(trees.find(now, path)))) {
        leftOut.push(path)
        continue
      }
      const isReverted = work.absenceOf(file) === 'reverted'
      const isKept = (hunk: FoundHunk<FileChange>) =>
        without ? !without.includes(hunk.id) : isReverted || work.absenceOfHunk(hunk) !== 'reverted'
      const parts = diffedParts(objects, file.changes).map(({ from, hunks, withOnly }) => ({
        from,
        to: withOnly(hunks.filter(isKept)),
      }))
      const { from } = endsOf(file)
      const to = mergeSteps(objects, from, partsOf(parts)).state
      if (from || to) files.push({ oldPath: fromTop(file.firstPath), path: fromTop(path), from, to })
      yield
    }
    return { base64: gitPatch(objects, files, git?.hashBytes()).toString('base64'), leftOut }
  }

  #lineCounts({ from, to }: Sides) {
    if (this.#counts.size >= CACHED_COUNTS) this.#counts.clear()
    return remember(this.#counts, `${from?.hash ?? ''} ${to?.hash ?? ''}`, (): LineCounts => {
      const [old, next] = [linesIn(this.#storage.objects, from), linesIn(this.#storage.objects, to)]
      if (typeof old === 'string') return { added: 0, removed: 0, omitted: old }
      if (typeof next === 'string') return { added: 0, removed: 0, omitted: next }
      const edits = editsBetween(old, next)
      return sumOf(edits.map((edit) => ({ added: edit.newEnd - edit.newStart, removed: edit.oldEnd - edit.oldStart })))
    })
  }

  #counted(file: FileWork<Sides>, absence?: Absence): CountedFile {
    const { path, firstPath, changes } = file
    const counts = partsOf(changes).map((part) => this.#lineCounts(part))
    const ends = endsOf(file)
    return {
      path,
      movedFrom: ends.from && firstPath !== path ? firstPath : undefined,
      kind: kindOf({ path, ...ends }),
      ...sumOf(counts),
      omitted: counts.find(({ omitted }) => omitted)?.omitted,
      absence,
    }
  }

  #reviewed<Item extends Sides>(
    file: FileWork<Item>,
    counted: CountedFile,
    wantsHunks: (counted: CountedFile) => boolean,
    about: (hunk: FoundHunk<Item>) => { authors: number[]; absence?: Absence } = () => ({ authors: [] }),
  ): ReviewedFile {
    const { from, to } = endsOf(file)
    const parts = wantsHunks(counted) ? diffedParts(this.#storage.objects, file.changes) : undefined
    const hunks = parts?.flatMap(({ hunks }, part) =>
      hunks.map((hunk) => ({ ...hunk.shown, id: hunk.id, part, ...about(hunk) })),
    )
    return { ...counted, from: sideOf(from), to: sideOf(to), authors: [], isPrivate: true, hunks }
  }

  #own(work: TurnWork, file: FileWork, wantsHunks: (counted: CountedFile) => boolean): ReviewedFile {
    const places = new Map(file.changes.map((change, at) => [change, at]))
    const reviewed = this.#reviewed(file, this.#counted(file, work.absenceOf(file)), wantsHunks, (hunk) => ({
      authors: hunk.authors.flatMap((change) => places.get(change) ?? []),
      absence: work.absenceOfHunk(hunk),
    }))
    return { ...reviewed, authors: reviewed.hunks ? file.changes.map(authorOf) : [], isPrivate: work.isPrivate(file) }
  }
}
