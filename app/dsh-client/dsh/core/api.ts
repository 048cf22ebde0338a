// The part of DSH's page that every adapter uses.
import type { ComponentType } from 'react'
import type { PromptPart } from '../../../../plugin-host/protocol/shapes.ts'
import type { Dispose } from '../../adapter.ts'

export type Result<Value> =
  { ok: true; value: Value } | { ok: false; error: { code: string; message: string; details?: object } }

export interface Store<State> {
  getSnapshot(): State
  subscribe(listener: () => void): Dispose
}

export interface Session extends Store<unknown> {
  prompt(content: PromptPart[], mode: 'queue'): Promise<Result<unknown>>
}

export interface Context {
  inject(services: readonly string[], use: (ctx: Context) => void): unknown
  effect(setUp: () => Dispose): unknown
  on(event: 'theme/change' | 'locale/change', listener: () => void): Dispose
  on(
    event: 'command/executed',
    listener: (sessionId: string, name: string, result: { kind: string; text?: string }) => void,
  ): Dispose
  slots: {
    inject(name: string, register: () => unknown): unknown
    register<Props>(options: { name: string }, component: ComponentType<Props>): Dispose
  }
  sessions: {
    list: Store<{
      ids: string[]
      /** 0.1.0 names the session in view as `current`. Later releases mark it in `retainedBy`. */
      current?: string
      byId: Partial<Record<string, { running: boolean; retainedBy?: { mainView?: number } }>>
    }>
    scope(id: string): unknown
    binding(id: string): { session: Session } | undefined
  }
  workspaces: { list: Store<{ archivedSessionIds: readonly string[] }> }
  connection: { rpc: { call(channel: string, endpoint: string, payload: unknown): Promise<Result<unknown>> } }
  theme: { getTheme(): { active: { colorScheme: 'light' | 'dark' } } }
  locale: { getLocale(): { active: string } }
}

export function valueOf<Value>(result: Result<Value>) {
  if (!result.ok) throw new Error(result.error.message)
  return result.value
}

export const languageOf = ({ locale }: Context) => (locale.getLocale().active.startsWith('zh') ? 'zh' : 'en')

export function sessionOf(ctx: Context, sessionId: string) {
  const binding = ctx.sessions.binding(sessionId)
  if (!binding) throw new Error(`DSH does not list ${sessionId}.`)
  return binding.session
}
