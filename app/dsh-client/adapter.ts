// All that the Client's features know of DSH. dsh/ holds one implementation for each generation of DSH's services.
import type { Language, Translated } from '../../workers/engine/api/language.ts'
import type { ComponentType, ReactNode } from 'react'
import type { CallHost } from '../../plugin-host/protocol/index.ts'
import type { PromptPart } from '../../plugin-host/protocol/shapes.ts'
import type { LoggedEvent } from '../../workers/engine/api/messages.ts'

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

export interface TurnProps extends SessionProps {
  turn: number
  /** An event at its end. */
  seq: number
  /** The buttons stand among DSH's own, under the reply. */
  isInDshRow?: boolean
}

/** For a button that stands by one file of a turn's changes. */
export interface FileProps extends SessionProps {
  find: () => Promise<{ turn: number; path: string }>
}

export interface SidebarProps {
  dsh: ClientAdapter
  /** False while the sidebar is collapsed to icons. */
  wide: boolean
}

/** An entry in the menu of each session in the sidebar. */
export interface SessionMenuItem {
  id: string
  label: Translated
  /** As for `ActionButton`. */
  icon: string
  choose(sessionId: string): unknown
}

/** A row of our own in the chat. Each is a file in rows/ that exports `row`. */
export interface Row<Data = unknown> {
  kind: string
  /** Orders the rows below one event. Between 0 and 1. */
  offset: number
  /**
   * The event that the row is below, and what it shows. That event itself has to match first, with or without `data`.
   * A later match replaces the data.
   */
  match(event: LoggedEvent): { below: number; data?: Data } | undefined
  Component: ComponentType<SessionProps & { data: Data }>
}

export interface Draft {
  /** With a link for each mention of a session. */
  text: string
  /** Images too. */
  files: File[]
}

/** The composer of one session. */
export interface Composer {
  read(): Draft
  write(draft: Draft): void
  focus(): void
  warn(text: string): void
  watch(listener: () => void): Dispose
  /** Until disposed, what the user sends goes to `send`. If that gives a reason to refuse, the draft stays. */
  divert(send: (content: PromptPart[]) => Promise<string | undefined>): Dispose
  /** Until disposed, a prompt waits for `confirm`. If that says no, the draft stays. */
  confirmSending?(confirm: () => Promise<boolean>): Dispose
}

export interface MenuProps {
  /** The menu is open while it has groups. */
  groups?: { label: string; items: { label: string; choose: () => void }[] }[]
  onClose: () => void
  /** The button that it opens from. */
  children: ReactNode
}

/** For a session that takes another's place in the sidebar and in the chat. */
export interface Succession {
  from: string
  /** Runs while `from` is still open, once the other session is sure to open. */
  leave(): Promise<void>
  /** An event that the chat must have loaded. Without one, the chat is scrolled as it was in `from`. */
  seq?: number
}

export interface Picker {
  name: string
  texts: () => { description: string; placeholder: string; empty: string; noResults: string }
  choices: (sessionId: string) => Promise<{ id: string; label: string; detail: string }[]>
  /** Runs when the list has closed. */
  choose: (sessionId: string, id: string) => void
}

export interface TabProps extends SessionProps {
  showChat: () => void
}

export interface ClientAdapter {
  Menu: ComponentType<MenuProps>
  call: CallHost
  /** Where the Host serves the app. */
  appUrl: string
  theme: Observable<'light' | 'dark'>
  language: Observable<Language>
  /** Changes whenever a session is added, archived or brought back. Listeners also hear when one starts or stops. */
  listVersion: Observable<string>

  addRow<Data>(row: Row<Data>): void
  addTurnActions(Component: ComponentType<TurnProps>): void
  addTab(label: string, Component: ComponentType<TabProps>): void
  addToSidebar(id: string, Component: ComponentType<SidebarProps>): void
  addToSessionMenu?(item: SessionMenuItem): void
  addAboveComposer(id: string, Component: ComponentType<SessionProps>): void

  /** Runs when this page has run the slash command, with its answer if it succeeded. */
  afterCommand(name: string, listener: (sessionId: string, answer?: string) => void): void

  /** A slash command that lets the user choose from a list. The oldest DSH has none. */
  addPicker?(picker: Picker): void

  /** The session that the page shows. It can have changed whenever `listVersion` tells its listeners. */
  shownSession(): string | undefined
  /** Waits until the page has heard of the session. Features call `moveTo`, which also brings it out of the archive. */
  openSession(sessionId: string, succession?: Succession): Promise<void>
  isArchived(sessionId: string): boolean
  /** Calls `listener` when the open session has new events or changes its state. */
  watchSession(sessionId: string, listener: () => void): Dispose
  /** Archived sessions count. */
  isListed(sessionId: string): boolean
  isRunning(sessionId: string): boolean
  /** False if the page lacks what `composer` needs. */
  hasComposer: boolean
  composer(sessionId: string): Composer
}
