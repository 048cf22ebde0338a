// Groups sessions into conversations, by the records that the plugin keeps beside a sessions folder.
import { readFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import * as v from 'valibot'
import { conversationKeyOf } from '../engine/session/conversations.ts'
import { namesIn } from './dsh-home.ts'
import type { Session } from './search-files.ts'

const recordOf = <Fields extends v.ObjectEntries>(fields: Fields) =>
  v.pipe(v.string(), v.parseJson(), v.object({ version: v.literal(1), sessionId: v.string(), ...fields }))
const branch = recordOf({ parentId: v.string(), createdAt: v.number(), withdrawn: v.optional(v.boolean()) })
const mark = recordOf({ shownAt: v.optional(v.number()), splitAt: v.optional(v.array(v.number())) })

/** Without its record, an attempt is only shown as a session of its own. */
function recordsIn<Record extends { sessionId: string }>(folder: string, schema: v.GenericSchema<string, Record>) {
  const records = namesIn(folder).flatMap((name) => {
    const parsed = name.endsWith('.json') && v.safeParse(schema, readFileSync(join(folder, name), 'utf8'))
    return parsed && parsed.success ? [parsed.output] : []
  })
  return new Map(records.map((record) => [record.sessionId, record]))
}

function lineageOf(home: string) {
  const folder = join(home, 'message-forge', 'attempts')
  return { branches: recordsIn(folder, branch), marks: recordsIn(join(folder, 'marks'), mark) }
}

/** Keeps the order of `sessions`, but within a conversation the attempt that was last on show comes first. */
export function conversationsOf(sessions: Session[]) {
  const lineages = new Map<string, ReturnType<typeof lineageOf>>()
  const conversations = new Map<string, { session: Session; shownAt: number }[]>()
  for (const session of sessions) {
    const home = resolve(dirname(session.path), '../../..')
    const lineage = lineages.get(home) ?? lineageOf(home)
    lineages.set(home, lineage)
    const { sessionId } = session.facts
    const shownAt = lineage.branches.get(sessionId)?.withdrawn ? -1 : (lineage.marks.get(sessionId)?.shownAt ?? 0)
    const key = `${home} ${conversationKeyOf(lineage, sessionId)}`
    conversations.set(key, [...(conversations.get(key) ?? []), { session, shownAt }])
  }
  return Array.from(
    conversations.values(),
    (attempts) =>
      attempts.sort((a, b) => b.shownAt - a.shownAt).map(({ session }) => session) as [Session, ...Session[]],
  )
}
