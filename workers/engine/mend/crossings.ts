// Two writers that are both idle at one seq, or both wait there for a reply, can be told apart by no seq, id or time.
// What comes next tells instead: the number of the next turn, or how many tokens the next request had.
import type { Report } from '../report.ts'
import { endOf, isAnswer, type Mark } from './marks.ts'

/** Pairings whose errors differ by less than this share of what was estimated may come out either way. */
const CLEAR_SHARE = 0.4
/** A provider adds about this many tokens around messages. */
const FRAMING_TOKENS = 10
/** Branches after these keep the rows that they were given. */
const MAX_BRANCHES = 8
/** A turn or a reply that is further off than this many rows is no evidence. */
const MAX_ROWS_AHEAD = 5000

type Pair<Item> = [Item, Item]

/** A size of the model's context: what the provider counted, and our estimate of the messages beside that. */
interface Size {
  counted?: Mark
  estimated: number
}

/** Where a writer stands after its rows so far. */
interface Standing extends Size {
  last?: Mark
  turn?: number
  isInTurn: boolean
}

/** The rows of a branch from `at` on. */
interface Rest {
  marks: Mark[]
  at: number
}

const awaitedBy = ({ last }: Standing) => (last ? endOf(last) : 0)
const nextOf = ({ marks, at }: Rest) => marks[at]

function advance(standing: Standing, mark: Mark) {
  standing.last = mark
  standing.turn = mark.turn ?? standing.turn
  if (mark.turn !== undefined) standing.isInTurn = mark.type !== 'turn/end'
  if (mark.hides || mark.type === 'assistant/message') {
    standing.counted = mark.askedTokens ? mark : undefined
    standing.estimated = 0
  }
  standing.estimated += mark.tokens
}

/** Whether `next` could just as well have come from a writer that stands there. */
function mayFollow({ last, isInTurn }: Standing, next: Mark | undefined) {
  if (!last || !next) return true
  if (next.since < last.time) return false
  if (isInTurn) return isAnswer(next) && !isAnswer(last) && !['step/end', 'tool/call'].includes(String(last.type))
  const isBusy =
    last.type === 'agent/inbox/spliced' || last.type === 'command/run' || /^compaction/.test(String(last.type))
  return !isBusy && !last.hides && next.turn === undefined
}

function* ahead({ marks, at }: Rest) {
  for (let index = at; index < Math.min(marks.length, at + MAX_ROWS_AHEAD); index++) yield marks[index] as Mark
}

function nextTurn(rest: Rest) {
  for (const { turn } of ahead(rest)) if (turn !== undefined) return turn
  return undefined
}

/** The context before these rows: their first request, less the messages that they added to it. */
function sizeBefore(rest: Rest): Size {
  let estimated = 0
  for (const mark of ahead(rest)) {
    if (mark.hides) break
    if (mark.type === 'assistant/message') return { counted: mark.askedTokens ? mark : undefined, estimated }
    estimated += mark.tokens
  }
  return { estimated }
}

/** Positive if the turn numbers suit the pairing as it is, negative if they suit it crossed. */
function byTurns([a, b]: Pair<Standing>, rests: Pair<Rest>) {
  const suits = ({ turn = 0, isInTurn }: Standing, next?: number) => Number(next === turn + Number(!isInTurn))
  const [x, y] = rests.map(nextTurn)
  return suits(a, x) + suits(b, y) - suits(a, y) - suits(b, x)
}

/** The same by token counts. With two requests to compare, what both estimates have wrong cancels out. */
function byTokens([a, b]: Pair<Standing>, rests: Pair<Rest>) {
  const [x, y] = rests.map(sizeBefore) as Pair<Size>
  const isShared = a.counted === b.counted
  if (isShared ? !x.counted || !y.counted : !a.counted || !b.counted || !(x.counted ?? y.counted)) return 0
  const asked = ({ counted }: Size) => counted?.askedTokens ?? 0
  const miss = (before: Size, after: Size) =>
    after.counted ? asked(after) - after.estimated - asked(before) - before.estimated : 0
  const [straight, crossed] = [Math.abs(miss(a, x) - miss(b, y)), Math.abs(miss(b, x) - miss(a, y))]
  const common = isShared ? (a.counted?.tokens ?? 0) : 0
  const estimated = Math.max(a.estimated, b.estimated) - common + Math.max(x.estimated, y.estimated)
  const isPlausible = Math.min(straight, crossed) <= estimated + FRAMING_TOKENS
  return isPlausible && Math.abs(straight - crossed) > CLEAR_SHARE * estimated ? crossed - straight : 0
}

function uncross(branches: Pair<Mark[]>, report: Report) {
  const sorted: Pair<Mark[]> = [[], []]
  const standings = branches.map(() => ({ isInTurn: false, estimated: 0 })) as Pair<Standing>
  const rests = branches.map((marks) => ({ marks, at: 0 })) as Pair<Rest>
  for (let next; (next = rests.map(nextOf)).some(Boolean);) {
    const [first, second] = next
    const seq = awaitedBy(standings[0])
    if (second?.seq === seq && awaitedBy(standings[1]) !== seq) standings[1] = { ...standings[0] }
    const isCrossing =
      awaitedBy(standings[1]) === seq &&
      standings[0].last !== standings[1].last &&
      next.every((mark) => !mark || (mark.seq === seq && standings.every((standing) => mayFollow(standing, mark))))
    if (isCrossing) {
      const evidence = byTurns(standings, rests) || byTokens(standings, rests)
      if (evidence < 0) rests.reverse()
      if (evidence === 0) report.add('writer-guessed', (second ?? first) as Mark, { seq })
    }
    const lowest = Math.min(first?.seq ?? Infinity, second?.seq ?? Infinity)
    for (const side of [0, 1] as const) {
      const mark = nextOf(rests[side])
      if (mark?.seq !== lowest) continue
      rests[side].at++
      sorted[side].push(mark)
      advance(standings[side], mark)
    }
  }
  return sorted
}

/** Exchanges the ends of the trunk and another branch wherever each has what the other's writer wrote. */
export function uncrossed([trunk, ...others]: Mark[][], report: Report) {
  if (!trunk) return []
  for (const [at, other] of others.slice(0, MAX_BRANCHES).entries())
    [trunk, others[at]] = uncross([trunk, other], report)
  return [trunk, ...others]
}
