import { firstIndexWhere } from '../sorted.ts'

/**
 * A tool that renumbers a log may leave its references as they were. Results and replies show how far off those are,
 * because we know what each must cite: its call, or its chunks. Replacements and titles are corrected by the same amount.
 */
export class Drift {
  private readonly observed: { first: number; last: number; by: number }[] = []

  observe(cited: number, actual: number) {
    const latest = this.observed.at(-1)
    if (latest && cited < latest.last) return
    if (latest?.by === cited - actual) latest.last = cited
    else this.observed.push({ first: cited, last: cited, by: cited - actual })
  }

  /** What `cited` most likely meant, among the seqs that `fits` accepts. Itself if there is no better guess. */
  correct(cited: number, fits: (seq: number) => boolean) {
    const at = firstIndexWhere(this.observed, ({ last }) => last >= cited)
    const next = this.observed[at]
    const evidence = next && next.first <= cited ? [next] : [this.observed[at - 1], next]
    return evidence.flatMap((range) => (range ? [cited - range.by] : [])).find(fits) ?? cited
  }
}
