// Compiles only if what DSH publishes fits what our adapters declare. Nothing here runs.
import type { Agent, AgentRegistry, CreateAgentOptions } from '@deepseek-ai/dsh-agent'
import type { SessionController } from '@deepseek-ai/dsh-api-session-controller'
import type { BeginSubmissionInput, ISessions } from '@deepseek-ai/dsh-api-session-controller/client'
import type { IWorkspaces } from '@deepseek-ai/dsh-api-workspace-controller/client'
import type { ChatConversationViewNode } from '@deepseek-ai/dsh-client-ui-chat/client'
import type { Session, SessionStore } from '@deepseek-ai/dsh-session'
import type { sessionFormatCatalog } from '@deepseek-ai/dsh-session-format-catalog'
import type * as client from '../../../app/dsh-client/dsh/controller/api.ts'
import type { definitionOf } from '../../../app/dsh-client/dsh/core/adapter.tsx'
import type * as host from '../../../plugin-host/dsh/controller/api.ts'
import type { Catalog } from '../../../plugin-host/dsh/controller/upgrade.ts'
import type * as core from '../../../plugin-host/dsh/core/api.ts'

/** A type that failed to resolve is `any`, which would fit everything. */
type Fits<Theirs extends Ours, Ours> = 0 extends 1 & Theirs ? false : true
type All<Results extends true[]> = Results

type NewAgent = Parameters<host.Context['agents']['create']>[0]

export type Checks = All<
  [
    Fits<Session, core.Session>,
    Fits<typeof Session, core.SessionClass>,
    Fits<Agent, core.Agent>,
    Fits<AgentRegistry, Omit<host.Context['agents'], 'create'>>,
    // The judge checks seeds. Here `setup` is given a bare context, and from 0.1.5 the agent too.
    Fits<Omit<NewAgent, 'seed' | 'setup'>, CreateAgentOptions>,
    Fits<SessionStore, host.Context['sessions']>,
    Fits<SessionController, Required<host.Context['sessionController']>>,
    Fits<typeof sessionFormatCatalog, Catalog>,
    Fits<ISessions, client.Context['sessions']>,
    Fits<BeginSubmissionInput, client.Submission>,
    Fits<IWorkspaces, client.Context['workspaces']>,
    Fits<ReturnType<ReturnType<typeof definitionOf>['buildViewNode']>, ChatConversationViewNode>,
  ]
>
