// Which sessions are attempts of one conversation. The plugin records that outside the logs.

export interface ConversationRecords {
  /** By the id of the branch. */
  branches: ReadonlyMap<string, { sessionId: string; parentId: string; createdAt: number }>
  /** By session id: each time that it was opened as its own session. */
  marks: ReadonlyMap<string, { splitAt?: number[] }>
}

/** The same for all sessions of a conversation. It names the session with which that began, or was split off. */
export function conversationKeyOf({ branches, marks }: ConversationRecords, sessionId: string) {
  const passed = new Set<string>()
  for (let [id, leftAt] = [sessionId, Infinity]; ;) {
    const splits = marks.get(id)?.splitAt?.filter((time) => time <= leftAt).length ?? 0
    const branch = branches.get(id)
    if (splits > 0 || !branch || passed.has(id)) return `${splits} ${id}`
    passed.add(id)
    id = branch.parentId
    leftAt = branch.createdAt
  }
}
