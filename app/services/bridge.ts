// What DSH's page gives the app in its iframe. Both have one origin, so it is a plain object on the iframe's element.
import type { Answer } from '../../plugin-host/protocol/endpoint.ts'
import type { CallHost, HostReply, HostRequest } from '../../plugin-host/protocol/index.ts'
import type { Language } from '../../workers/engine/api/language.ts'

export interface Surroundings {
  /** Absent in the workbench that the sidebar opens. */
  sessionId?: string
  theme: 'light' | 'dark'
  language: Language
  running: boolean
}

export interface Bridge {
  call: CallHost
  /** An iframe may be loaded before it is opened. Until then it has no session or `params`, and must show nothing. */
  whenShown: Promise<void>
  /** The session that such an iframe will probably be shown for. The page sets it, and the app sets `onChange`. */
  upcoming: { sessionId?: string; onChange?: () => void }
  /** Edit prompt and Undo need it, and the Host cannot tell. */
  hasComposer: boolean
  surroundings(): Surroundings
  /** `listener` runs when the surroundings change, or the session's events do. Returns the way to stop. */
  watch(listener: () => void): () => void
  /** Sets DSH's colours and fonts on the element, and keeps them current. Returns the way to stop. */
  lendLook(root: HTMLElement): () => void
  /** Shows the session in DSH, which ends a tab's iframe. The notice stands above its composer. */
  openSession(sessionId: string, notice?: string): Promise<void>
  /** What the user has typed and not sent, if DSH shows this session. */
  readPrompt(sessionId?: string): string
  writePrompt(sessionId: string, text: string): void
  /**
   * If DSH fails among the drafts, a branch takes the session's place, and the tab may be gone before the answer comes.
   * So it is the page that hands the staged edits to the branch, and opens it.
   */
  injectDrafts(request: HostRequest<'edits.inject'>): Promise<Answer<HostReply<'edits.inject'>>>
  /** The page says what a branch had to stop. */
  applyEdits(request: HostRequest<'edits.apply' | 'edits.restore'>): Promise<Answer<HostReply<'edits.apply'>>>
  /**
   * Shows a `dialog` screen over all of DSH's page or, without one, the whole app at the route in `params`. Resolves with
   * what it closes with.
   */
  openDialog<Result>(screen: string | undefined, params: unknown): Promise<Result | undefined>
  /** Present if the iframe is a dialog. */
  dialog?: {
    /** Without one, the dialog holds the whole app. Until the iframe is shown, it is only the likely one. */
    screen?: string
    params: unknown
    /** The Client's `openDialog` resolves with `result`. */
    close(result?: unknown): void
    /** Makes the dialog taller, as far as there is room. */
    grow(pixels: number): void
  }
}

export type BridgedIframe = HTMLIFrameElement & { messageForge?: Bridge }
