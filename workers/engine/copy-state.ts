// The one way to save the state of a pass. It sees only ordinary properties, so the classes that make up a pass keep
// their state in `private` fields, and never in `#` fields or closures. A copy that breaks this rule throws.

/**
 * A deep copy, with the same classes and the same links between its objects. Frozen objects and bytes never change,
 * so they are shared. Each object in `swaps` is replaced by its partner.
 */
export function copyState<State>(state: State, swaps: [unknown, unknown][] = []): State {
  const copies = new Map(swaps)
  const noted = <Copy>(original: unknown, made: Copy) => (copies.set(original, made), made)

  /** Whether a copy may hold the value itself. */
  const isShared = (value: unknown) =>
    typeof value === 'object' ? value instanceof Uint8Array || Object.isFrozen(value) : typeof value !== 'function'

  function copy(value: unknown): unknown {
    if (isShared(value)) return value
    if (typeof value === 'function') throw new Error(`A saved pass cannot hold the function ${value.name}.`)
    if (copies.has(value)) return copies.get(value)
    if (value instanceof Uint32Array) return noted(value, value.slice())
    if (value instanceof Map) {
      const map = noted(value, new Map())
      value.forEach((member, key) => map.set(copy(key), copy(member)))
      return map
    }
    if (value instanceof Set) {
      const set = noted(value, new Set())
      value.forEach((member) => set.add(copy(member)))
      return set
    }
    if (Array.isArray(value)) {
      const list = noted(value, value.slice() as unknown[])
      for (let at = 0; at < list.length; at++) if (!isShared(list[at])) list[at] = copy(list[at])
      return list
    }
    const object = noted(value, { ...(value as Record<string, unknown>) })
    for (const key in object) if (!isShared(object[key])) object[key] = copy(object[key])
    const prototype = Object.getPrototypeOf(value) as object
    return prototype === Object.prototype ? object : Object.setPrototypeOf(object, prototype)
  }
  return copy(state) as State
}
