// What the editor needs from its host. Failures are thrown as refusals.

export interface Place {
  /** The same for every path that leads to the file. */
  key: string
  /** The path to show. */
  path: string
  /** Present if the file is on this machine's disk. */
  localPath?: string
}

export interface Stored {
  version: string
  bytes: Uint8Array
}

/** The host's read-first rule for one file: absent, not met, or met for one version. */
export type ReadRule = 'none' | 'unread' | { version: string }

/** One change to the disk. */
export interface Step {
  place: Place
  /** What has to be there still. Absent if the file has to be new. */
  before?: { version: string; content: string }
  /** Absent for a removal. */
  content?: string
  /** The file whose permissions this one takes over. */
  movedFrom?: Place
}

export interface Performed {
  undo(): Promise<void>
  /** Makes the step final, once every step has succeeded. */
  settle?(): Promise<void>
}

export interface Workspace {
  /** The session's folder, if it is on this machine's disk. */
  localRoot?: string
  signal: AbortSignal
  locate(path: string): Promise<Place>
  /** Undefined if nothing is there. */
  load(place: Place): Promise<Stored | undefined>
  readRule(place: Place): Promise<ReadRule>
  /** Checks what can be checked before the first step, and asks for approval if the call needs it. */
  authorize(steps: readonly Step[]): Promise<void>
  /** Either carries the step out, or throws and leaves things as they were. */
  perform(step: Step): Promise<Performed>
}
