// What DSH's page has since its session controller, as of 0.1.5-rc.2 and 0.1.7-rc.2, and in the source since.
import type { ComponentType } from 'react'
import type { Dispose } from '../../adapter.ts'
import type { Context as CoreContext, Session, Store } from '../core/api.ts'

interface Input {
  state: Store<{ draft: string; attachmentIds: readonly string[] }>
  setDraft(text: string): void
  addAttachments(ids: string[]): unknown
  /** False while the composer is sending. */
  removeAttachment(id: string): boolean
  notify(level: 'error', text: string): void
  focus?(): void
}

interface DraftAttachment {
  id: string
  file: File
}

export interface Submission {
  /** After 0.1.7, the composer empties itself only on this call. */
  onAccept?: () => void
  onRetire?: (outcome: { reason: 'failed' } | { reason: 'observed'; attachments: [] }) => void
}

interface Binding {
  session: Session & { beginSubmission(submission: Submission): { requestId: string; abandon(): void } }
  /** The session's own store does not change with its events. */
  eventSource: Store<unknown>
}

interface SlotEntry<Props> {
  component: ComponentType<Props>
  options: { key?: string; priority?: number }
  locale?: string
  inject?: unknown
  children?: unknown
  store?: unknown
}

export interface Context extends CoreContext {
  get(service: 'uiWorkspace'): { openSession?(id: string): void } | undefined
  slots: CoreContext['slots'] & {
    entries<Props>(name: string): readonly SlotEntry<Props>[]
    subscribe(name: string, listener: () => void): Dispose
  }
  uiConversation: { events: { register(definition: object): Dispose } }
  conversation: {
    input: { for(scope: unknown): Input }
    createDrafts(sessionId: string, files: File[], uploadsImages?: boolean): readonly DraftAttachment[]
    resolveDraftAttachments(ids: readonly string[]): readonly DraftAttachment[]
    releaseDraftAttachment(id: string): void
  }
  sessions: Omit<CoreContext['sessions'], 'binding'> & {
    /** From 0.1.7, only for a session that something holds, as the view does with the open one. */
    binding(id: string): Binding | undefined
    /** Holds a session while `use` runs. `source` names the holder. */
    using?<Result>(
      id: string,
      options: { source: string },
      use: (reference: { binding: Binding }) => Promise<Result>,
    ): Promise<Result>
    open?(id: string): void
  }
}
