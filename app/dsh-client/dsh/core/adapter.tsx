// The part of the Client adapter that is the same on every DSH.
import type { ComponentType } from 'react'
import type { CallHost } from '../../../../plugin-host/protocol/index.ts'
import type {
  ClientAdapter,
  Composer,
  Dispose,
  Observable,
  Row,
  SessionProps,
  Succession,
  TurnProps,
} from '../../adapter.ts'
import { reasonOf } from '../../hooks.ts'
import { type Context, languageOf, type Result, valueOf } from './api.ts'
import { Menu } from './Menu.tsx'
import { fillSlot } from './slots.tsx'

export const CORE_SERVICES = ['slots', 'conversation', 'sessions', 'workspaces', 'connection', 'theme', 'locale']

/** What differs between releases. */
interface Particulars {
  appUrl: string
  post: (name: string, request: unknown) => Promise<Result<unknown>>
  defineRow: <Data>(row: Row<Data>) => unknown
  addTurnActions: (dsh: ClientAdapter, Component: ComponentType<TurnProps>) => void
  show: (sessionId: string, succession?: Succession) => unknown
  hasComposer: boolean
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

export function coreAdapter(ctx: Context, own: Particulars): ClientAdapter {
  const { sessions, workspaces } = ctx
  const archived = () => workspaces.list.getSnapshot().archivedSessionIds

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
      fillSlot(
        ctx,
        'conversation.chat.node',
        { key: row.kind },
        ({ sessionId, node }: { sessionId: string; node: { data: Data } }) => (
          <row.Component key={sessionId} dsh={dsh} sessionId={sessionId} data={node.data} />
        ),
      )
      own.defineRow(row)
    },
    addTurnActions: (Component) => own.addTurnActions(dsh, Component),
    addTab: (label, Component) =>
      fillSlot(
        ctx,
        'conversation.view',
        { id: 'message-forge', order: 100, label },
        ({ sessionId, openView }: { sessionId: string; openView?: (view: string) => void }) => (
          <Component key={sessionId} dsh={dsh} sessionId={sessionId} showChat={() => openView?.('chat')} />
        ),
      ),
    addToSidebar: (id, Component) =>
      fillSlot(ctx, 'sidebar.footer.action', { id }, ({ wide }: { wide: boolean }) => (
        <Component dsh={dsh} wide={wide} />
      )),
    addAboveComposer: (id, Component) => fillSlot(ctx, 'conversation.input.dock', { id }, inSession(Component)),

    afterCommand(name, listener) {
      ctx.on(
        'command/executed',
        (sessionId, ran, { kind, text = '' }) =>
          ran === name && listener(sessionId, kind === 'success' ? text : undefined),
      )
    },

    shownSession() {
      const { current, ids, byId } = sessions.list.getSnapshot()
      return current ?? ids.find((id) => byId[id]?.retainedBy?.mainView)
    },
    async openSession(sessionId, succession) {
      await until(dsh.listVersion, () => dsh.isListed(sessionId) && !dsh.isArchived(sessionId))
      await succession?.leave()
      await own.show(sessionId, succession)
    },
    isArchived: (sessionId) => archived().includes(sessionId),
    watchSession: own.watchSession,
    isListed: (sessionId) => sessionId in sessions.list.getSnapshot().byId,
    isRunning: (sessionId) => sessions.list.getSnapshot().byId[sessionId]?.running ?? false,
    hasComposer: own.hasComposer,
    composer: own.composer,
  }
  return dsh
}
