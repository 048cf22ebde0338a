import { readFileSync } from 'node:fs'
import { readEvents } from '../judge/judge.ts'
import type { Dsh } from './dsh.ts'

/** A session's file in the shape that the corpus edits and writes. */
export function storedLog(dsh: Dsh, sessionId: string) {
  const log = structuredClone(readEvents(readFileSync(dsh.logPath(sessionId))))
  return { version: log.header.version, ...log }
}
