/** A `Map` or a `WeakMap`. */
type Known<Key, Value> = Pick<Map<Key, Value>, 'has' | 'get'> & { set(key: Key, value: Value): unknown }

/** The value that `known` has for the key, which is worked out the first time. */
export function remember<Key, Value>(known: Known<Key, Value>, key: Key, workOut: () => Value): Value {
  if (!known.has(key)) known.set(key, workOut())
  return known.get(key) as Value
}
