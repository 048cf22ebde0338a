// What DSH's page gives the app in its frame. Both have one origin, so it is a plain object on the frame's element.
import type { CallHost } from '../../plugin-host/protocol/index.ts'
import type { Block } from '../../workers/engine/format/events.ts'

export interface Surroundings {
  /** Absent in the workbench that the sidebar opens. */
  sessionId?: string
  theme: 'light' | 'dark'
  language: 'en' | 'zh'
  running: boolean
}

export interface Bridge {
  call: CallHost
  surroundings(): Surroundings
  /** `listener` runs when the surroundings change, or the session's events do. Returns the way to stop. */
  watch(listener: () => void): () => void
  /** Shows the session in DSH, which ends a tab's frame. `prefill` goes into its composer, after any text there. */
  openSession(sessionId: string, prefill?: Block[]): Promise<void>
  /** Shows a `dialog` screen over all of DSH's page. Resolves with what it closes with. */
  openDialog<Result>(screen: string, params: unknown): Promise<Result | undefined>
  /** Present if the frame is a dialog. */
  dialog?: {
    /** Without one, the dialog holds the whole app. */
    screen?: string
    params: unknown
    /** The Client's `openDialog` resolves with `result`. */
    close(result?: unknown): void
  }
}

export type BridgedFrame = HTMLIFrameElement & { messageForge?: Bridge }
