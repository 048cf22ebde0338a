// A pass reads a log once, from start to end. Some damage shows only when it is too late for that pass to mend it.

/** What an earlier pass has found out, and the next one knows from its start. */
export interface PassHints {
  /** A large frame is damaged, so its text may not be handed on before all of it is decoded. */
  brokenLargeFrame?: true
  /** Seqs step back somewhere, so rows must be sorted first. */
  tangled?: true
  /** Chunk rows stand in a version that has none, so each must be judged by itself. */
  strayChunks?: true
  /** The first step needs a system message ahead of all others. */
  systemHead?: true
  /** Compactions claim more tokens than DSH has counted. */
  overclaimed?: true
  /** A prompt that was queued at the fork comes up again after it, so that a later DSH would run it twice. */
  cancelsAtFork?: true
  /** The log ends in requests that the provider refused with this message, from this line on. */
  refusal?: { message: string; line: number }
  /** The real fork boundary: the origin of its marker, or null for none. */
  forkAt?: number | null
}

/** Abandons a pass, so that another can read the log from its start, with these hints. */
export class RestartPass extends Error {
  readonly passHints: PassHints

  constructor(passHints: PassHints = {}) {
    super('The log needs another pass')
    this.passHints = passHints
  }
}

/** The hints for the pass after one that threw `error`. Any other error than `RestartPass` is thrown on. */
export function hintsAfter(error: unknown, known: PassHints): PassHints {
  if (!(error instanceof RestartPass)) throw error
  const found = error.passHints
  // Both of these change the rows that the mender is given, so what it had found before no longer holds.
  if (found.brokenLargeFrame) return found
  return found.tangled ? { ...found, brokenLargeFrame: known.brokenLargeFrame } : { ...known, ...found }
}
