/** A `Map` or a `WeakMap`. */
type Known<Key, Value> = Pick<Map<Key, Value>, 'has' | 'get'> & { set(key: Key, value: Value): unknown }

/** The value that `known` has for the key, which is worked out the first time. */
export function remember<Key, Value>(known: Known<Key, Value>, key: Key, workOut: () => Value): Value {
  if (!known.has(key)) known.set(key, workOut())
  return known.get(key) as Value
}

/** Sets the key as the newest, and forgets the oldest past `most`. */
export function keepLatest<Key, Value>(known: Map<Key, Value>, key: Key, value: Value, most: number): Value {
  known.delete(key)
  known.set(key, value)
  for (const old of [...known.keys()].slice(0, -most)) known.delete(old)
  return value
}
