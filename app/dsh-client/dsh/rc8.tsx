// The Client adapter for DSH 0.1.0-rc.8.
import type { ComponentType } from 'react'
import type { CallHost } from '../../../plugin-host/protocol/index.ts'
import type { LoggedEvent } from '../../../workers/engine/branch/turns.ts'
import type { ClientAdapter, Observable, Row, SessionProps } from '../adapter.ts'
import { Guard, guarded } from '../Guard.tsx'
import { reasonOf } from '../hooks.ts'
import { type Context, sessionOf, valueOf } from './rc8-api.ts'
import { composerOf, draftOf } from './rc8-composer.ts'
import { Menu } from './rc8-menu.tsx'

export const SERVICES = [
  'slots',
  'conversationEvents',
  'conversation',
  'sessions',
  'workspaces',
  'connection',
  'theme',
  'locale',
]

const CHANNEL = '/message-forge-rpc'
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

function registerRow<Data>(ctx: Context, row: Row<Data>) {
  const { kind } = row
  const match = (event: LoggedEvent) => guarded(() => row.match(event))
  ctx.conversationEvents.register({
    kind,
    target: 'chat',
    match: (event: LoggedEvent) => (match(event) ? { id: String(event.seq), role: 'start' } : null),
    start: (_: unknown, { event }: { event: LoggedEvent }) => match(event),
    update: ({ state }: { state: unknown }) => state,
    buildViewNode: ({ key, id, state }: { key: string; id: string; state: { at: number; data: Data } }) => ({
      key,
      id,
      kind,
      target: 'chat',
      data: state.data,
      anchorSeq: state.at,
      visibility: 'visible',
      // A last row that is located in the turn would disable DSH's own Branch button.
      location: { kind: 'session' },
    }),
  })
}

export function createAdapter(ctx: Context): ClientAdapter {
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
      return valueOf(await ctx.connection.rpc.call(CHANNEL, name, request))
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
    appUrl: '/message-forge/',
    theme: {
      get: () => ctx.theme.getTheme().active.colorScheme,
      subscribe: (listener) => ctx.on('theme/change', listener),
    },
    language: {
      get: () => (ctx.locale.getLocale().active.startsWith('zh') ? 'zh' : 'en'),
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
      registerRow(ctx, row)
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
      sessions.open(sessionId)
    },
    watchSession: (sessionId, listener) => sessionOf(ctx, sessionId).subscribe(listener),
    isListed: (sessionId) => sessionId in sessions.list.getSnapshot().byId,
    isRunning: (sessionId) => sessions.list.getSnapshot().byId[sessionId]?.running ?? false,
    send: async (sessionId, text) =>
      void valueOf(await sessionOf(ctx, sessionId).prompt([{ type: 'text', text }], 'queue')),
    composer: (sessionId) => composerOf(ctx, sessionId),
    draftOf: (sessionId, content) => draftOf(ctx, sessionId, content),
  }
  return dsh
}
