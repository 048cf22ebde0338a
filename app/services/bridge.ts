// What DSH's page gives the app in its frame. Both have one origin, so it is a plain object on the frame's element.
import type { Answer } from '../../plugin-host/protocol/endpoint.ts'
import type { CallHost, HostReply, HostRequest } from '../../plugin-host/protocol/index.ts'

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
  /** Shows the session in DSH, which ends a tab's frame. */
  openSession(sessionId: string): Promise<void>
  /**
   * If DSH fails among the drafts, a branch takes the session's place, and the tab may be gone before the answer comes.
   * So it is the page that hands the staged edits to the branch, and opens it.
   */
  injectDrafts(request: HostRequest<'edits.inject'>): Promise<Answer<HostReply<'edits.inject'>>>
  /** Shows a `dialog` screen over all of DSH's page. Resolves with what it closes with. */
  openDialog<Result>(screen: string, params: unknown): Promise<Result | undefined>
  /** Present if the frame is a dialog. */
  dialog?: {
    /** Without one, the dialog holds the whole app. */
    screen?: string
    params: unknown
    /** The Client's `openDialog` resolves with `result`. */
    close(result?: unknown): void
    /** Makes the dialog taller, as far as there is room. */
    grow(pixels: number): void
  }
}

export type BridgedFrame = HTMLIFrameElement & { messageForge?: Bridge }
