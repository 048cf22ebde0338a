// What deleting and erasing need of DSH, which itself neither unloads a session nor changes a stored one.

/** Where a session stands in the sidebar. */
export interface Standing {
  isArchived: boolean
  isPinned: boolean
  workspaceId?: string
  /** The session that follows it in the workspace's own order. */
  before?: string
}

export interface StoredSessions {
  /**
   * Unloads the session, and holds DSH's lock on its folders while `job` changes their files. Refuses if the session is
   * busy, or another DSH has it open. Pages no longer list a session that was unloaded, until `announce`.
   */
  whileClosed<Result>(sessionId: string, folders: string[], job: () => Promise<Result>): Promise<Result>
  /** Drops what DSH has worked out from the session's log. */
  forget(sessionId: string): Promise<void>
  /** Has every page list the sessions as their files are now. */
  announce(sessionIds: string[]): Promise<void>
  cachedTitle(sessionId: string): string | undefined
  standingOf(sessionId: string): Standing
  /** Takes a session whose files are gone out of its workspace, and off every page. */
  withdraw(sessionId: string): Promise<void>
  reinstate(sessionId: string, standing: Standing): Promise<void>
  /** The ended ones too. */
  deleteReminders(sessionId: string): Promise<void>
  /** Changes the records that DSH holds in memory and would write again, such as reminders. */
  changeRecords(change: (record: unknown) => unknown): Promise<void>
  /** Where this DSH puts tool output that is too long for a log. */
  spillFolder(): string | undefined
}
