// The part of the Client adapter that is the same on every DSH.
import type { ComponentType } from 'react'
import type { CallHost } from '../../../../plugin-host/protocol/index.ts'
import type { LoggedEvent } from '../../../../workers/engine/branch/turns.ts'
import type { ClientAdapter, Composer, Dispose, Observable, Row, SessionProps } from '../../adapter.ts'
import { Guard, guarded } from '../../Guard.tsx'
import { reasonOf } from '../../hooks.ts'
import { type Context, languageOf, type Result, type Session, valueOf } from './api.ts'
import { Menu } from './Menu.tsx'

export const CORE_SERVICES = ['slots', 'conversation', 'sessions', 'workspaces', 'connection', 'theme', 'locale']

/** What differs between releases. */
interface Particulars {
  appUrl: string
  post: (name: string, request: unknown) => Promise<Result<unknown>>
  defineRow: (definition: object) => unknown
  show: (sessionId: string) => void
  withSession: <Value>(sessionId: string, use: (session: Session) => Promise<Value>) => Promise<Value>
  watchSession: (sessionId: string, listener: () => void) => Dispose
  composer: (sessionId: string) => Composer
}

const LISTING_WAIT_MS = 10_000

/** Resolves when `isDone` holds, or at the deadline. */
function until({ subscribe }: Observable<unknown>, isDone: () => boolean) {
  return new Promise<void>((resolve) => {
    if (isDone()) return resolve()
    const stop = subscribe(() => isDone() && finish())
    const timer = setTimeout(finish, LISTING_WAIT_MS)
    function finish() {
      stop()
      clearTimeout(timer)
      resolve()
    }
  })
}

export function definitionOf<Data>(row: Row<Data>) {
  const { kind } = row
  const match = (event: LoggedEvent) => guarded(() => row.match(event))
  return {
    kind,
    target: 'chat',
    match: (event: LoggedEvent) => (match(event) ? { id: String(event.seq), role: 'start' } : null),
    start: (_: unknown, { event }: { event: LoggedEvent }) => match(event),
    update: ({ state }: { state: unknown }) => state,
    buildViewNode: ({ key, id, state }: { key: string; id: string; state: { at: number; data: Data } }) => ({
      key,
      id,
      kind,
      target: 'chat' as const,
      data: state.data,
      anchorSeq: state.at,
      visibility: 'visible' as const,
      // A last row that is located in the turn would disable DSH's own Branch button.
      location: { kind: 'session' as const },
    }),
  }
}

export function coreAdapter(ctx: Context, own: Particulars): ClientAdapter {
  const { sessions, workspaces } = ctx
  const archived = () => workspaces.list.getSnapshot().archivedSessionIds

  function fill<Props>(name: string, options: object, Component: ComponentType<Props>) {
    const Guarded = (props: Props & object) => (
      <Guard>
        <Component {...props} />
      </Guard>
    )
    ctx.slots.inject(name, () => guarded(() => ctx.slots.register({ name, ...options }, Guarded)))
  }
  const inSession =
    (Component: ComponentType<SessionProps>) =>
    ({ sessionId }: { sessionId: string }) => <Component key={sessionId} dsh={dsh} sessionId={sessionId} />

  async function call(name: string, request: unknown) {
    try {
      return valueOf(await own.post(name, request))
    } catch (error) {
      const why = reasonOf(error)
      return {
        ok: false,
        refusal: { code: 'unreachable', en: `DSH did not answer: ${why}`, zh: `DSH 没有响应：${why}` },
      }
    }
  }

  const dsh: ClientAdapter = {
    Menu,
    call: call as CallHost,
    appUrl: own.appUrl,
    theme: {
      get: () => ctx.theme.getTheme().active.colorScheme,
      subscribe: (listener) => ctx.on('theme/change', listener),
    },
    language: {
      get: () => languageOf(ctx),
      subscribe: (listener) => ctx.on('locale/change', listener),
    },
    listVersion: {
      get: () => `${sessions.list.getSnapshot().ids.length} ${archived().length} ${archived().at(-1) ?? ''}`,
      subscribe(listener) {
        const stops = [sessions.list.subscribe(listener), workspaces.list.subscribe(listener)]
        return () => stops.forEach((stop) => stop())
      },
    },

    addRow<Data>(row: Row<Data>) {
      fill(
        'conversation.chat.node',
        { key: row.kind },
        ({ sessionId, node }: { sessionId: string; node: { data: Data } }) => (
          <row.Component key={sessionId} dsh={dsh} sessionId={sessionId} data={node.data} />
        ),
      )
      own.defineRow(definitionOf(row))
    },
    addTab: (label, Component) =>
      fill('conversation.view', { id: 'message-forge', order: 100, label }, inSession(Component)),
    addToSidebar: (id, Component) =>
      fill('sidebar.footer.action', { id }, ({ wide }: { wide: boolean }) => <Component dsh={dsh} wide={wide} />),
    addAboveComposer: (id, Component) => fill('conversation.input.dock', { id }, inSession(Component)),

    afterCommand(name, listener) {
      ctx.on('command/executed', (sessionId, ran, { kind }) => ran === name && listener(sessionId, kind === 'success'))
    },

    async openSession(sessionId) {
      await until(dsh.listVersion, () => dsh.isListed(sessionId) && !archived().includes(sessionId))
      own.show(sessionId)
    },
    watchSession: own.watchSession,
    isListed: (sessionId) => sessionId in sessions.list.getSnapshot().byId,
    isRunning: (sessionId) => sessions.list.getSnapshot().byId[sessionId]?.running ?? false,
    send: async (sessionId, text) =>
      void valueOf(await own.withSession(sessionId, (session) => session.prompt([{ type: 'text', text }], 'queue'))),
    composer: own.composer,
  }
  return dsh
}
