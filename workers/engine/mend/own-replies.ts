// Two writers that wait for a reply at one seq can be told apart by no number, id or time. Their requests differed
// only in the prompts, though, and each reply says how many tokens its request had.
import type { Mark } from './marks.ts'

/** Prompts closer in size than this share may come out either way in tokens. */
const CLEAR_SHARE = 0.2
/** Outside these, something else than the prompts made the difference. */
const [FEWEST_BYTES_A_TOKEN, MOST_BYTES_A_TOKEN] = [1, 12]

const isAnswer = ({ type }: Mark) => /^assistant\/|-chunks$/.test(String(type))

/** A branch's first request since the fork. */
function firstRequest(branch: Mark[], fork: number) {
  const at = branch.findIndex((mark) => mark.seq >= fork && isAnswer(mark))
  const [asked, answer] = [branch[at - 1], branch[at]]
  if (!asked || !answer) return undefined
  const prompts = branch.slice(0, at).filter(({ seq, type }) => seq >= fork && type === 'user/message')
  const tokens = branch.slice(at).find(({ type }) => type === 'assistant/message')?.askedTokens
  return { at, asked, answer, tokens, bytes: prompts.reduce((sum, { length }) => sum + length, 0) }
}

/** Exchanges the branches' ends if the longer prompt has the reply to the shorter request. */
export function withOwnReplies(branches: Mark[][]) {
  const [trunk = [], other = []] = branches
  if (branches.length !== 2) return branches
  const [a, b] = branches.map((branch) => firstRequest(branch, other[0]?.seq ?? 0))
  if (!a?.tokens || !b?.tokens || a.answer.seq !== b.answer.seq) return branches
  const bothWaited = Math.max(a.asked.time, b.asked.time) <= Math.min(a.answer.since, b.answer.since)
  const isClear = Math.abs(a.bytes - b.bytes) >= CLEAR_SHARE * Math.max(a.bytes, b.bytes)
  const rateIfSwapped = (a.bytes - b.bytes) / (b.tokens - a.tokens)
  const fitsSwapped = FEWEST_BYTES_A_TOKEN <= rateIfSwapped && rateIfSwapped <= MOST_BYTES_A_TOKEN
  if (!bothWaited || !isClear || !fitsSwapped) return branches
  return [trunk.slice(0, a.at).concat(other.slice(b.at)), other.slice(0, b.at).concat(trunk.slice(a.at))]
}
