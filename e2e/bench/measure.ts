// Interleaved rounds and the table that reports them. A missed target is printed, and fails nothing.

/** FORGE_SEED repeats a run. Without it, each run measures inputs that nothing was tuned to. */
export const SEED = (process.env.FORGE_SEED ??= String(Date.now() % 1e6))

export function median(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b)
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2
}

/** Milliseconds that `job` takes. */
export async function time(job: () => unknown) {
  const start = performance.now()
  await job()
  return performance.now() - start
}

/**
 * Runs each contender once a round, starting with another each time, so that a busy spell hits all alike.
 * Returns what each gave, by name. FORGE_ROUNDS overrides the number of rounds.
 */
export async function interleave<Sample>(contenders: Record<string, () => Sample | Promise<Sample>>, rounds = 5) {
  const names = Object.keys(contenders)
  const samples = Object.fromEntries(names.map((name) => [name, [] as Sample[]]))
  for (let round = 0; round < Number(process.env.FORGE_ROUNDS ?? rounds); round++) {
    for (const offset of names.keys()) {
      const name = names[(round + offset) % names.length]
      samples[name].push(await contenders[name]())
    }
  }
  return samples
}

/** One sample per round; lower is better. */
export interface Row {
  name: string
  ours: number[]
  peer?: number[]
  /** "ms" by default. */
  unit?: string
  /** `ratio`: the peer's figure over ours is at least this. `under`: our median is below this. */
  target?: { ratio: number } | { under: number }
}

const figure = (value: number) => value.toLocaleString('en', { maximumSignificantDigits: 3 })

function cellsOf({ name, ours, peer, unit = 'ms', target }: Row) {
  const amount = (samples: number[]) => `${figure(median(samples))} ${unit}`
  const ratio = peer && median(peer.map((sample, round) => sample / ours[round]))
  const cells = [name, amount(ours), peer ? amount(peer) : '', peer ? `${figure(ratio)}x` : '']
  if (!target) return [...cells, '', '']
  if ('ratio' in target) return [...cells, `${target.ratio}x`, ratio >= target.ratio ? 'met' : 'MISSED']
  return [...cells, `under ${target.under} ${unit}`, median(ours) < target.under ? 'met' : 'MISSED']
}

/** Prints a Markdown table of medians. The ratio is the median of each round's own ratio. */
export function printTable(title: string, rows: Row[], peerName = 'DSH') {
  const head = ['Measure', 'Message Forge', peerName, 'Ratio', 'Target', 'Result']
  const body = rows.map(cellsOf)
  const widths = head.map((_, column) => Math.max(...[head, ...body].map((cells) => cells[column].length)))
  const line = (cells: string[]) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`
  const rule = widths.map((width) => '-'.repeat(width))
  console.log(`\n${title}\n\n${[head, rule, ...body].map(line).join('\n')}`)
}
