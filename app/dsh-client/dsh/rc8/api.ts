// What the page of DSH 0.1.0-rc.8 has that later releases lack.
import type { Context as CoreContext, Store } from '../core/api.ts'

interface Input {
  state: Store<{ draft: string; imageIds: readonly string[] }>
  setDraft(text: string): void
  addImages(ids: string[]): unknown
  removeImage(id: string): void
  notify(level: 'error', text: string): void
}

interface DraftImage {
  id: string
  file: File
}

export interface Context extends CoreContext {
  conversationEvents: { register(definition: object): unknown }
  conversation: {
    input: { for(scope: unknown): Input }
    createDraftImages(files: File[]): DraftImage[]
    draftImages(ids: readonly string[]): DraftImage[]
  }
  sessions: CoreContext['sessions'] & { open(id: string): void }
}
