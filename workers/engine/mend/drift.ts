import { firstIndexWhere } from '../sorted.ts'

/**
 * How far references are off in a log that was renumbered without them. Results and replies show it, because what
 * they must cite is known. Replacements and titles are then corrected by the nearest evidence.
 */
export class Drift {
  readonly #stretches: { first: number; last: number; by: number }[] = []

  observe(cited: number, actual: number) {
    const latest = this.#stretches.at(-1)
    if (latest && cited < latest.last) return
    if (latest?.by === cited - actual) latest.last = cited
    else this.#stretches.push({ first: cited, last: cited, by: cited - actual })
  }

  /** What `cited` most likely meant, among the seqs that `fits` accepts. Itself if there is no better guess. */
  correct(cited: number, fits: (seq: number) => boolean) {
    const at = firstIndexWhere(this.#stretches, ({ last }) => last >= cited)
    const next = this.#stretches[at]
    const evidence = next && next.first <= cited ? [next] : [this.#stretches[at - 1], next]
    return evidence.flatMap((stretch) => (stretch ? [cited - stretch.by] : [])).find(fits) ?? cited
  }
}
