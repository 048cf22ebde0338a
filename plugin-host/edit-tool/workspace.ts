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

export interface LocalFolder {
  /** The top of the project that the session works on. */
  root: string
  /** Whether the path is in the workspace, where the model can write. */
  holds(path: string): boolean
  /** Whether the user lets the workspace's code run. If that is open and a `program` is named, the user is asked. */
  mayRunCode(program?: string): Promise<boolean>
}

export interface Workspace {
  /** Absent if the files are not on this machine's disk. */
  local?: LocalFolder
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
