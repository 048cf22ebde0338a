// Two writers can reach the same seq in the same state: both idle, or both waiting for a reply. No seq, id or time then
// says which of them wrote what follows, and their later rows may have been handed to the wrong one. That is a crossing.
// Two things decide it: the number of the next turn, and how many tokens the provider counted in the next request.
import type { Report } from '../../report.ts'
import { endOf, isAnswer, type Mark } from './marks.ts'

/** Token counts decide only if one pairing's error is smaller by this share of the tokens that we had to estimate. */
const CLEAR_SHARE = 0.4
/** A provider adds about this many tokens around messages. */
const FRAMING_TOKENS = 10
/** Writers after these keep the rows that they were given. */
const MAX_WRITERS = 8
/** A turn or a reply that is further off than this many rows is no evidence. */
const MAX_ROWS_AHEAD = 5000

type Pair<Item> = [Item, Item]

/** A size of the model's context: what the provider counted, and our estimate of the messages beside that. */
interface Size {
  counted?: Mark
  estimated: number
}

/** The state of a writer after its rows so far. */
interface WriterState extends Size {
  last?: Mark
  turn?: number
  isInTurn: boolean
}

/** The rows of a writer from `at` on. */
interface Rest {
  marks: Mark[]
  at: number
}

const awaitedBy = ({ last }: WriterState) => (last ? endOf(last) : 0)
const nextOf = ({ marks, at }: Rest) => marks[at]

function advance(state: WriterState, mark: Mark) {
  state.last = mark
  state.turn = mark.turn ?? state.turn
  if (mark.turn !== undefined) state.isInTurn = mark.type !== 'turn/end'
  if (mark.hides || mark.type === 'assistant/message') {
    state.counted = mark.askedTokens ? mark : undefined
    state.estimated = 0
  }
  state.estimated += mark.tokens
}

/** Whether `next` could just as well have come from a writer in this state. */
function mayFollow({ last, isInTurn }: WriterState, next: Mark | undefined) {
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
function byTurns([a, b]: Pair<WriterState>, rests: Pair<Rest>) {
  const suits = ({ turn = 0, isInTurn }: WriterState, next?: number) => Number(next === turn + Number(!isInTurn))
  const [x, y] = rests.map(nextTurn)
  return suits(a, x) + suits(b, y) - suits(a, y) - suits(b, x)
}

/**
 * The same by token counts. A request should have the tokens of its writer's last request, and those of the messages
 * since. Our estimate misses by a constant, such as the system prompt, so only the difference between two misses counts.
 */
function byTokens([a, b]: Pair<WriterState>, rests: Pair<Rest>) {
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

function uncross(writers: Pair<Mark[]>, report: Report) {
  const sorted: Pair<Mark[]> = [[], []]
  const states = writers.map(() => ({ isInTurn: false, estimated: 0 })) as Pair<WriterState>
  const rests = writers.map((marks) => ({ marks, at: 0 })) as Pair<Rest>
  for (let next; (next = rests.map(nextOf)).some(Boolean);) {
    const [first, second] = next
    const seq = awaitedBy(states[0])
    if (second?.seq === seq && awaitedBy(states[1]) !== seq) states[1] = { ...states[0] }
    const isCrossing =
      awaitedBy(states[1]) === seq &&
      states[0].last !== states[1].last &&
      next.every((mark) => !mark || (mark.seq === seq && states.every((state) => mayFollow(state, mark))))
    if (isCrossing) {
      const evidence = byTurns(states, rests) || byTokens(states, rests)
      if (evidence < 0) rests.reverse()
      if (evidence === 0) report.add('writer-guessed', (second ?? first) as Mark, { seq })
    }
    const lowest = Math.min(first?.seq ?? Infinity, second?.seq ?? Infinity)
    for (const side of [0, 1] as const) {
      const mark = nextOf(rests[side])
      if (mark?.seq !== lowest) continue
      rests[side].at++
      sorted[side].push(mark)
      advance(states[side], mark)
    }
  }
  return sorted
}

/** Compares the first writer with each other one, and swaps their later rows at each crossing that went the wrong way. */
export function uncrossed([first, ...others]: Mark[][], report: Report) {
  if (!first) return []
  for (const [at, other] of others.slice(0, MAX_WRITERS).entries())
    [first, others[at]] = uncross([first, other], report)
  return [first, ...others]
}
