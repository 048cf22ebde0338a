// A session of an agent at work on a project: it reads, searches, edits, writes and runs tests, as DSH 0.2 logs them.
// The mix and the sizes are a model's estimate of such work, and were fixed before the proposal was first measured.
import { listing, marked, prose } from './content.ts'
import type { Rng } from './random.ts'
import { V4Writer } from './v4-writer.ts'
import { beginSession } from './writer.ts'

/** Each tool with its share of the calls. The last four give what cannot be had again. */
const SHARES = {
  read: 36,
  bash: 26,
  grep: 12,
  edit: 15,
  write: 4,
  subagent: 2,
  skill: 1,
  ask_user_question: 1,
  mcp__db__query: 3,
}
const TOOLS = Object.entries(SHARES).flatMap(([name, share]) => Array(share).fill(name))
const COMMANDS = ['npm test', 'npm run build', 'git diff', 'git status', 'git log --stat', 'rm -v old/*', 'npx tsc']

/** Most outputs are short and a few are long: as many lie between 5 and 50 as between 50 and 500. */
const sizeBetween = (rng: Rng, low: number, high: number) => Math.round(low * (high / low) ** (rng.int(0, 1000) / 1000))

export class CodingWriter extends V4Writer {
  #files = new Map<string, string[]>()
  #outputs = new Map<string, string>()

  argumentsOfNextCall() {
    const { rng } = this
    const name = rng.pick(TOOLS)
    // The work goes back to a file that it knows in two calls out of five.
    const isKnown = this.#files.size > 0 && (name === 'edit' || rng.int(1, 5) <= 2)
    const file_path = isKnown ? rng.pick([...this.#files.keys()].slice(-12)) : `${this.header.cwd}/src/${rng.hex(5)}.ts`
    const args = {
      read: () => ({ file_path, ...(!rng.int(0, 3) && { offset: rng.int(1, 15), limit: rng.int(20, 120) }) }),
      bash: () => ({ command: rng.pick(COMMANDS), description: prose(rng, 4) }),
      edit: () => ({
        file_path,
        old_string: listing(rng, sizeBetween(rng, 1, 15)),
        new_string: listing(rng, sizeBetween(rng, 1, 30)),
      }),
      write: () => ({ file_path, content: listing(rng, sizeBetween(rng, 15, 250)) }),
    }[name]?.() ?? { query: prose(rng, 8) }
    return { name, args }
  }

  /** Outputs have their markers already, so that one that is repeated stays the same. */
  withMarker(output: string) {
    return output
  }

  outcomeOf(name: string, args) {
    const { rng } = this
    const path = args.file_path
    if (name === 'read') return this.#read(args)
    if (name === 'edit' || name === 'write') {
      if (!rng.int(0, 9)) return { output: `Error: ${prose(rng, sizeBetween(rng, 10, 300))}`, isError: true }
      this.#files.set(path, this.#newLines(this.#files.get(path)?.length))
      return { output: `The file ${path} has been updated successfully.`, meta: { path, diffs: [] } }
    }
    if (name === 'grep') return { output: marked(rng, 'T', listing(rng, sizeBetween(rng, 1, 150))) }
    if (name !== 'bash') return { output: marked(rng, 'T', prose(rng, sizeBetween(rng, 20, 1200))) }
    const ending = rng.int(0, 4) ? '' : '\n[exit code: 1]'
    const known = rng.int(0, 5) ? undefined : this.#outputs.get(args.command)
    const output = known ?? marked(rng, 'T', listing(rng, sizeBetween(rng, 1, 400))) + ending
    this.#outputs.set(args.command, output)
    return { output, meta: { cwd: this.header.cwd } }
  }

  #newLines(count = sizeBetween(this.rng, 20, 800)) {
    return listing(this.rng, count).split('\n')
  }

  #read({ file_path: path, offset = 1, limit = 2000 }) {
    const all = this.#files.get(path) ?? this.#newLines()
    this.#files.set(path, all)
    const shown = all.slice(offset - 1, offset - 1 + limit)
    const lines = shown.map((line, at) => ({ number: offset + at, text: line.slice(line.indexOf(' ') + 1) }))
    const output = `<path>${path}</path>\n<type>file</type>\n<content>\n${shown.join('\n')}\n</content>`
    return { output, meta: { path, offset, lines, totalLines: all.length } }
  }

  /** One more turn, of up to eight steps with calls. */
  work() {
    const { rng } = this
    return this.turn({ calls: Array.from({ length: rng.int(1, 8) }, () => rng.pick([1, 1, 1, 2, 3])) })
  }
}

export const newCodingSession = (rng: Rng) =>
  beginSession(
    CodingWriter,
    rng,
    { reasoningWords: 90, replyWords: 40, resultLines: 0 },
    { version: 4, isSeeded: false },
  )
