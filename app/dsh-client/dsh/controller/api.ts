// What the page of DSH 0.2 has that 0.1.0 lacks.
import type { ComponentType } from 'react'
import type { Dispose } from '../../adapter.ts'
import type { Context as CoreContext, Session, Store } from '../core/api.ts'

interface Input {
  state: Store<{ draft: string; attachmentIds: readonly string[] }>
  setDraft(draft: { text: string; references: object[] }): void
  addAttachments(ids: string[]): unknown
  /** False while the composer is sending. */
  removeAttachment(id: string): boolean
  notify(level: 'error', text: string): void
  focus(): void
}

interface DraftAttachment {
  id: string
  file: File
}

export interface Submission {
  /** After 0.2.1, the composer empties itself only on this call. */
  onAccept?: () => void
  onRetire?: (outcome: { reason: 'failed' } | { reason: 'observed'; attachments: [] }) => void
}

interface Binding {
  session: Session & {
    beginSubmission(submission: Submission): { requestId: string; abandon(): void }
    /** The first event that the page has loaded. It is not public. */
    baseSeq?: number
    loadThrough(seq: number): Promise<void>
  }
  /** The session's own store does not change with its events. */
  eventSource: Store<{ change?: { entries?: { type: string }[] } }>
}

interface SlotEntry<Props> {
  component: ComponentType<Props>
  options: { id?: string; key?: string; priority?: number }
  locale?: string
  inject?: unknown
  children?: unknown
  store?: unknown
}

export interface Context extends CoreContext {
  get(service: 'uiWorkspace'): { openSession(id: string): void } | undefined
  commandUi: { register(command: object): Dispose }
  slots: CoreContext['slots'] & {
    entries<Props>(name: string): readonly SlotEntry<Props>[]
    subscribe(name: string, listener: () => void): Dispose
  }
  uiConversation: { events: { register(definition: object): Dispose } }
  conversation: {
    input: { for(scope: unknown): Input }
    createDrafts(sessionId: string, files: File[], uploadsImages?: boolean): readonly DraftAttachment[]
    resolveDraftAttachments(ids: readonly string[]): readonly DraftAttachment[]
    sendSession(session: { sessionId: string }, ...prompt: unknown[]): Promise<{ kind: string }>
    releaseDraftAttachment(id: string): void
  }
  sessions: Omit<CoreContext['sessions'], 'binding'> & {
    /** Only for a session that something holds, as the view does with the open one. */
    binding(id: string): Binding | undefined
    /** Holds a session. `source` names the holder. */
    retain(id: string, options: { source: string }): { ready: Promise<unknown>; release(): void }
  }
}
