// The Client adapter for DSH 0.1.0-rc.8.
import { createElement } from 'react'
import type { TurnProps } from '../../adapter.ts'
import { CORE_SERVICES, coreAdapter } from '../core/adapter.tsx'
import { sessionOf } from '../core/api.ts'
import { definitionOf } from '../core/rows.ts'
import type { Context } from './api.ts'
import { composerOf } from './composer.ts'

export const SERVICES = [...CORE_SERVICES, 'conversationEvents']

export const createAdapter = (ctx: Context) =>
  coreAdapter(ctx, {
    appUrl: '/message-forge/',
    post: (name, request) => ctx.connection.rpc.call('/message-forge-rpc', name, request),
    // A last row that is located in the turn would disable DSH's own Branch button.
    defineRow: (row) => ctx.conversationEvents.register(definitionOf(row, () => ({ location: { kind: 'session' } }))),
    addTurnActions: (dsh, Actions) =>
      dsh.addRow<Pick<TurnProps, 'turn' | 'seq'>>({
        kind: 'forge-turn',
        offset: 0.5,
        match: ({ type, seq, data }) =>
          type === 'turn/end' ? { below: seq, data: { turn: (data as { turn: number }).turn, seq } } : undefined,
        Component: ({ data, ...props }) => createElement(Actions, { ...props, ...data }),
      }),
    show: (sessionId) => ctx.sessions.open(sessionId),
    hasComposer: true,
    watchSession: (sessionId, listener) => sessionOf(ctx, sessionId).subscribe(listener),
    composer: (sessionId) => composerOf(ctx, sessionId),
  })
