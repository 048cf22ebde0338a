/** The value that `known` has for the key, which is worked out the first time. */
export function remember<Key, Value>(known: Map<Key, Value>, key: Key, workOut: () => Value): Value {
  if (!known.has(key)) known.set(key, workOut())
  return known.get(key) as Value
}
