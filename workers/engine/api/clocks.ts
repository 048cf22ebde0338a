// Version vectors. They tell whether one copy of a record was made from another, which times of day cannot.

/** For each writer that has changed the record, the number of its latest change. */
export type Clock = Record<string, number>

export const hasSeenAll = (clock: Clock, other: Clock) =>
  Object.entries(other).every(([writer, change]) => (clock[writer] ?? 0) >= change)

export const isSameClock = (a: Clock, b: Clock) => hasSeenAll(a, b) && hasSeenAll(b, a)

export const mergeClocks = (a: Clock, b: Clock): Clock =>
  Object.fromEntries(Object.keys({ ...a, ...b }).map((writer) => [writer, Math.max(a[writer] ?? 0, b[writer] ?? 0)]))

/** Gives the function with which a new writer marks each of its changes. */
export function clockWriter(writer: string) {
  let changes = 0
  return (clock: Clock = {}): Clock => ({ ...clock, [writer]: ++changes })
}
