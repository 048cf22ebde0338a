/** The event types that one DSH knows, in the format that it writes. It refuses a log with any other. */
export interface KnownEventTypes {
  formatVersion: number
  types: string[]
}

/** Tells a diagnosis that was made with these types from one that was made with others. */
export const stampOfEventTypes = (known?: KnownEventTypes | null) => (known ? JSON.stringify(known) : '')
