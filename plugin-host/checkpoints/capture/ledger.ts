import { resolve } from 'node:path'
import { ancestorsOf, isAtOrUnder, nameOf, parentOf, realPath, relativePath } from '../paths.ts'
import { Refused } from '../refusal.ts'
import { type Entry, isUncovered, sameEntry, uncovered } from '../storage/entries.ts'
import { saveOpenCalls, saveStep, type StepChange } from '../storage/steps.ts'
import type { Sliced, Storage } from '../storage/storage.ts'
import type { Turn } from '../storage/turns.ts'
import type { Call, CallEnd, CallStart, Doubt, Outcome } from '../types.ts'
import { attribute, type OpenCall } from './attribution.ts'
import { withEvidence } from './evidence.ts'
import { GitWatch } from './git-watch.ts'
import { Interval } from './interval.ts'
import { movesAndRewritesIn } from './moves.ts'
import { inPhases } from './phases.ts'
import { Places } from './places.ts'
import type { Scanner, Snapshot } from './scanner.ts'
import type { Seen } from './seen.ts'

const UNSURE: Doubt = { reason: 'incomplete-turn' }
/** A scan that began longer ago than this may have missed a save of the user's. */
const FRESH_SCAN_MS = 100

interface OpenEdit {
  call: Call
  turn: Turn
  started: number
  time: number
  places: string[]
  before: Map<string, Entry | null>
  seen: string[]
}

const callOf = ({ directory, paths, read, workdir, ...call }: CallStart): Call => call

/**
 * Records the steps of one session and its subagents. Whatever changes while none of their calls is open is not
 * theirs, and is not recorded. Everything here runs inside a transaction.
 */
export class Ledger {
  readonly workspace: string
  readonly #storage: Storage
  readonly #scanner: Scanner
  readonly #git: GitWatch
  readonly #commands = new Map<string, OpenCall>()
  readonly #edits = new Map<string, OpenEdit>()
  readonly #seen: Seen
  /** The turns whose rows say that calls are open. */
  #noted = new Set<Turn>()
  #interval: Interval
  /** Places that could not be scanned. They are not tried again until the next turn. */
  readonly refused = new Set<string>()
  /** A scan failed, so the interval reaches further than the calls that are open. */
  #overdue = false
  /** When the latest scan began and ended, by `performance.now()`, and what it left to do before a command. */
  #lastScan: { startedAt: number; endedAt: number; getReady: () => void } | undefined

  constructor(storage: Storage, scanner: Scanner, workspace: string, seen: Seen) {
    this.workspace = workspace
    this.#storage = storage
    this.#scanner = scanner
    this.#git = new GitWatch(workspace)
    this.#seen = seen
    this.#interval = new Interval(0, new Places(storage.trees, workspace))
  }

  isIdle() {
    return this.#commands.size + this.#edits.size === 0
  }

  /** Notes the end of a command or a job, and says whether it was open. The next scan closes it. */
  noteEnd({ id, time }: CallEnd) {
    const open = this.#commands.get(id)
    if (open) open.endedAt = time
    return Boolean(open)
  }

  /** A command that was asked for while a scan ran, as one right after another is, starts from that scan. */
  #takesLastScan({ directory }: CallStart, askedAt: number) {
    const [scan, { places }] = [this.#lastScan, this.#interval]
    const isFresh = scan && askedAt < scan.endedAt && performance.now() - scan.startedAt < FRESH_SCAN_MS
    if (!isFresh || this.#commands.size > 0 || !places.roots.has(places.placeFor(directory))) return false
    scan.getReady()
    return true
  }

  /** `askedAt` is by `performance.now()`. */
  *beforeCommand(turn: Turn, start: CallStart, askedAt: number, deadline: number): Sliced<Outcome> {
    // A job begins while the command that started it is still open, so it needs no scan of its own.
    const needsNoScan = (start.kind === 'job' && this.#commands.size > 0) || this.#takesLastScan(start, askedAt)
    const scanned = needsNoScan ? undefined : yield* this.scan(deadline, start)
    this.#lastScan = undefined
    const { directory, text } = start
    const workdir = resolve(directory, start.workdir ?? '')
    const [seen, refs] = [this.#seenBefore(start), this.#git.refsNamedBy(text)]
    const open = { call: callOf(start), turn, directory, workdir, seen, refs, startedAt: Date.now() }
    this.#commands.set(start.id, open)
    const place = this.#interval.places.placeFor(directory)
    if (this.refused.has(place)) this.#save(open, [{ path: place, from: uncovered('too-large'), to: null }])
    this.#interval.watch(text, workdir, this.#view(true))
    this.#noteOpenCalls()
    return scanned?.ok === false ? scanned : { ok: true }
  }

  /** Ends the interval, puts its changes down to the calls that were open, and begins the next. */
  *scan(deadline: number, upcoming?: CallStart): Sliced<Outcome<{ root: string }>> {
    const startedAt = performance.now()
    this.#lastScan = undefined
    const open = [...this.#commands.values()]
    const ended = open.filter(({ endedAt }) => endedAt !== undefined)
    const home = yield* this.#snapshot('', deadline)
    if (!home.ok) {
      this.#overdue = true
      return home
    }
    const places = new Places(this.#storage.trees, this.workspace, [['', home.root]])
    const gaps = [...home.uncovered]
    const directories = [...open, ...(upcoming ? [upcoming] : [])].map(({ directory }) => directory)
    for (const place of new Set(directories.map((directory) => places.placeFor(directory)))) {
      if (!place || this.refused.has(place)) continue
      const snapshot = yield* this.#snapshot(place, deadline)
      if (!snapshot.ok) this.refused.add(place)
      else {
        places.roots.set(place, snapshot.root)
        gaps.push(...snapshot.uncovered.map((gap) => ({ ...gap, path: places.pathIn(place, gap.path) })))
      }
    }

    // It takes two readings: its own, and the next for the second phase of a command.
    const next = new Interval(this.#storage.db.advance('clock', 2) - 1, places)
    this.#interval.handOver(next, startedAt)
    const repositories = gaps.filter(({ path }) => nameOf(path) === '.git').map(({ path }) => parentOf(path))
    if (open.length > 0) {
      const git = this.#git.look(repositories, this.#storage.objects)
      const disk = this.#view(false)
      const { early, late } = this.#interval.changesUpTo(next, disk, this.#view(true))
      this.#share(open, early, this.#interval, { git, removesUnseen: this.#interval.removesUnseen(early, disk) })
      this.#share(open, late, next)
      this.#seen.note(this.#interval.shownUpTo(early))
    }

    for (const { call } of ended) this.#commands.delete(call.id)
    this.#interval = next
    this.#overdue = false
    const getReady = () => {
      if (open.length === 0) this.#git.look(repositories)
      const ignored = gaps.filter(({ reason, mark }) => reason === 'ignored' && !mark).map(({ path }) => path)
      next.takeStock(this.workspace, ignored)
      for (const { call, workdir } of this.#commands.values()) next.watch(call.text, workdir, this.#view(true))
    }
    if (upcoming || open.length > ended.length) getReady()
    else this.#lastScan = { startedAt, endedAt: performance.now(), getReady }
    this.#noteOpenCalls()
    return { ok: true, root: home.root }
  }

  beforeEdit(turn: Turn, start: CallStart) {
    const place = this.#interval.places.placeFor(start.directory)
    // An edit tool writes through links, so the file to keep is the one they lead to.
    const targets = (start.paths ?? []).map((path) =>
      relativePath(this.workspace, realPath(resolve(start.directory, path))),
    )
    const places = place && targets.some((path) => isAtOrUnder(place, path)) ? [place] : []
    const disk = this.#scanner.view(this.workspace, places)
    const missingFolders = targets.flatMap(ancestorsOf).filter((folder) => folder && disk.entry(folder) === null)
    const before = new Map([...missingFolders, ...targets].map((path) => [path, disk.look(path)]))
    const between = [...before].flatMap(([path, entry]) => this.#interval.beforeEdit(path, entry, disk) ?? [])
    const now = () => ({ started: this.#storage.db.advance('clock'), time: Date.now() })
    if (between.length > 0) this.#share([...this.#commands.values()], between, now())
    this.#edits.set(start.id, { call: callOf(start), turn, places, before, seen: this.#seenBefore(start), ...now() })
    this.#noteOpenCalls()
  }

  afterEdit({ id, failed }: CallEnd) {
    const edit = this.#edits.get(id)
    if (!edit) return
    const { turn, before, ...step } = edit
    const disk = this.#scanner.view(this.workspace, step.places)
    const changes: StepChange[] = []
    for (const [path, from] of before) {
      const to = disk.look(path)
      this.#interval.afterEdit(path, to)
      // An edit that fails has most often met a change of someone else's.
      if (!sameEntry(from, to)) changes.push({ path, from, to, ...(failed && { doubt: UNSURE }) })
      else if (isUncovered(from) && !failed) changes.push({ path, from, to })
    }
    const { objects } = this.#storage
    const moves = movesAndRewritesIn(changes, objects)
    saveStep(this.#storage, turn, { ...step, changes: withEvidence(changes, objects, this.#seen), moves, git: [] })
    this.#edits.delete(id)
    this.#noteOpenCalls()
  }

  #seenBefore({ read = [] }: CallStart) {
    const paths = read.map((path) => relativePath(this.workspace, realPath(path)))
    this.#seen.note(paths.filter((path) => this.#interval.isUnscanned(path)))
    return this.#seen.originals()
  }

  #view(smallFilesOnly: boolean) {
    return this.#scanner.view(this.workspace, this.#interval.places.others, { smallFilesOnly })
  }

  *#snapshot(place: string, deadline: number): Sliced<Outcome<Snapshot>> {
    try {
      return { ok: true, ...(yield* this.#scanner.snapshot(resolve(this.workspace, place), deadline)) }
    } catch (error) {
      if (error instanceof Refused) return error.refusal
      throw error
    }
  }

  #share(
    open: OpenCall[],
    changes: StepChange[],
    when: Pick<Interval, 'started' | 'time'>,
    { git, removesUnseen }: { git?: ReturnType<GitWatch['look']>; removesUnseen?: boolean } = {},
  ) {
    const moves = movesAndRewritesIn(changes, this.#storage.objects)
    // What git did, or what went unseen, while only a job ran may be the user's doing.
    const lastCommand = open.findLast(({ call }) => call.kind === 'command')
    for (const [author, own] of attribute(this.workspace, open, changes, moves, git?.checkedOut ?? new Set())) {
      const paths = new Set(own.map(({ path }) => path))
      const parts = {
        ...when,
        moves: moves.filter(({ to }) => paths.has(to)),
        ...(author === lastCommand && { git: git?.changes, removesUnseen }),
      }
      const noted = withEvidence(own, this.#storage.objects, this.#seen, this.#interval.inputs())
      this.#save(author, this.#overdue ? noted.map((change) => ({ ...change, doubt: UNSURE })) : noted, parts)
    }
  }

  #save(
    { turn, call, seen, refs, endedAt }: OpenCall,
    changes: StepChange[],
    parts: Partial<Parameters<typeof saveStep>[2]> = {},
  ) {
    const { started = this.#interval.started, time = this.#interval.time, moves = [], git = [], removesUnseen } = parts
    const [places, sources] = [this.#interval.places, this.#interval.sources()]
    for (const [phase, work] of inPhases({ changes, moves }, this.#storage.objects).entries()) {
      const body = {
        call,
        ...work,
        git: phase === 0 ? git : [],
        places: places.others,
        sources,
        seen,
        endTime: endedAt,
        ...(refs?.length && { refs }),
        ...(removesUnseen && { removesUnseen }),
      }
      saveStep(this.#storage, turn, { started: started + phase, time, ...body })
    }
  }

  #noteOpenCalls() {
    const { started, time, places, known } = this.#interval
    const noted = new Set<Turn>()
    for (const { turn, call, before, ...edit } of this.#edits.values()) {
      saveOpenCalls(this.#storage, turn, { call, started: edit.started, time, roots: [], known: [...before] })
      noted.add(turn)
    }
    // Of several, the latest stands for all: their changes cannot be told apart before the scan.
    const latest = [...this.#commands.values()].at(-1)
    if (latest) {
      saveOpenCalls(this.#storage, latest.turn, {
        call: latest.call,
        started,
        time,
        roots: [...places.roots],
        known: [...known],
      })
      noted.add(latest.turn)
    }
    for (const turn of this.#noted) if (!noted.has(turn)) saveOpenCalls(this.#storage, turn, undefined)
    this.#noted = noted
  }
}
