const PACKAGE_NAME = '@deepseek-ai/dsh-session'

/** The list by which DSH's own store refuses a log. */
export async function knownEventTypes() {
  const sessions = (await import(/* @vite-ignore */ PACKAGE_NAME)) as { KNOWN_SESSION_EVENT_TYPES?: Iterable<string> }
  return sessions.KNOWN_SESSION_EVENT_TYPES && [...sessions.KNOWN_SESSION_EVENT_TYPES]
}
