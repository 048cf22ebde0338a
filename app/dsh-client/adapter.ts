// All that the Client's features know of DSH. dsh/ holds one implementation for each generation of DSH's services.
import type { ComponentType, ReactNode } from 'react'
import type { CallHost } from '../../plugin-host/protocol/index.ts'
import type { PromptPart } from '../../plugin-host/protocol/shapes.ts'
import type { LoggedEvent } from '../../workers/engine/branch/turns.ts'

export type Dispose = () => void

/** Fits React's `useSyncExternalStore`. */
export interface Observable<Value> {
  get: () => Value
  subscribe: (listener: () => void) => Dispose
}

export interface SessionProps {
  dsh: ClientAdapter
  sessionId: string
}

export interface SidebarProps {
  dsh: ClientAdapter
  /** False while the sidebar is collapsed to icons. */
  wide: boolean
}

/** A row of our own in the chat. Each is a file in rows/ that exports `row`. */
export interface Row<Data = unknown> {
  kind: string
  /** Makes a row for this event, or none. `at` places it among the seqs: `event.seq + 0.1` is just below the event. */
  match(event: LoggedEvent): { at: number; data: Data } | undefined
  Component: ComponentType<SessionProps & { data: Data }>
}

export interface Draft {
  text: string
  images: File[]
}

/** The composer of one session. */
export interface Composer {
  read(): Draft
  write(draft: Draft): void
  focus(): void
  /** Until disposed, what the user sends goes to `send`. If that gives a reason to refuse, the draft stays. */
  divert(send: (content: PromptPart[]) => Promise<string | undefined>): Dispose
}

export interface MenuProps {
  /** The menu is open while it has groups. */
  groups?: { label: string; items: { label: string; choose: () => void }[] }[]
  onClose: () => void
  /** The button that it opens from. */
  children: ReactNode
}

export interface ClientAdapter {
  Menu: ComponentType<MenuProps>
  call: CallHost
  /** Where the Host serves the app. */
  appUrl: string
  theme: Observable<'light' | 'dark'>
  language: Observable<'en' | 'zh'>
  /** Changes whenever a session is added, archived or brought back. Listeners also hear when one starts or stops. */
  listVersion: Observable<string>

  addRow<Data>(row: Row<Data>): void
  addTab(label: string, Component: ComponentType<SessionProps>): void
  addToSidebar(id: string, Component: ComponentType<SidebarProps>): void
  addAboveComposer(id: string, Component: ComponentType<SessionProps>): void

  /** Runs when this page has run the slash command. */
  afterCommand(name: string, listener: (sessionId: string, succeeded: boolean) => void): void

  /** Waits until the page has heard of the session. */
  openSession(sessionId: string): Promise<void>
  /** Calls `listener` when the open session has new events or changes its state. */
  watchSession(sessionId: string, listener: () => void): Dispose
  /** Archived sessions count. */
  isListed(sessionId: string): boolean
  isRunning(sessionId: string): boolean
  send(sessionId: string, text: string): Promise<void>
  composer(sessionId: string): Composer
}
