// What is under way in a workspace, and so stands in the way of a rollback or of a second attempt.
import type { LiveSession } from '../adapter.ts'
import { overlap, realPath } from '../checkpoints/paths.ts'
import type { Host } from '../host.ts'
import type { Blocker, Preview } from '../protocol/rollback.ts'
import { nameOf } from './excerpts.ts'
import { isInTurn } from './exchanges.ts'
import { blocked, turnRuns } from './refusals.ts'

/** The store knows of turns in every process. Only DSH knows of jobs, and of turns that began before the plugin did. */
export async function blockersIn(
  { dsh, watcher }: Host,
  workspace?: string,
  runningIds: string[] = [],
  chat?: Pick<NonNullable<Preview['chat']>, 'stopping'> & { from?: string },
) {
  if (!workspace) return []
  const stopping = chat?.stopping ?? []
  const isStopped = ({ id, header }: LiveSession): boolean => {
    const parent = header.origin === 'subagent' && dsh.live(header.parentSession ?? '')
    return stopping.some((each) => each.id === id) || Boolean(parent && isStopped(parent))
  }
  const isHere = (folder?: string) => folder && overlap(realPath(folder), realPath(workspace))
  const nearby = dsh
    .liveSessions()
    .filter((session) => [session.header.cwd, session.directory()].some(isHere) && !isStopped(session))
  const inTurn = nearby.filter((session) => !session.isIdle() && isInTurn(session.events()))
  const rootIds = new Set([
    ...runningIds.filter((id) => id !== chat?.from),
    ...inTurn.map((session) => watcher.rootOf(session).id),
  ])
  const turns = [...rootIds].map(async (id): Promise<Blocker> => {
    const root = dsh.live(id)
    return { kind: root && !isInTurn(root.events()) ? 'subagent' : 'session', name: await nameOf(dsh, id) }
  })
  // A shell call that its turn waits for is a job too, but the turn stands for it.
  const jobs = nearby
    .filter((session) => !inTurn.includes(session))
    .flatMap((session) =>
      session
        .jobs()
        .filter((name) => session.id !== chat?.from || !stopping.some(({ label }) => label === name))
        .map((name): Blocker => ({ kind: 'job', name })),
    )
  return [...(await Promise.all(turns)), ...jobs]
}

export async function refuseIfBlocked(...place: Parameters<typeof blockersIn>) {
  const blockers = await blockersIn(...place)
  if (blockers.length > 0) throw blocked(blockers.map(({ name }) => name))
}

/** Another attempt beside a running turn would be a second agent in the same folder. */
export async function refuseIfTurnRuns(host: Host, workspace: string | undefined) {
  const turns = (await blockersIn(host, workspace)).filter(({ kind }) => kind === 'session')
  if (turns.length > 0) throw turnRuns(turns.map(({ name }) => name))
}
