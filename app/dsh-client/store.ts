import type { Observable } from './adapter.ts'

export function createStore<Value>(value: Value): Observable<Value> & { set(value: Value): void } {
  const listeners = new Set<() => void>()
  return {
    get: () => value,
    set(next) {
      value = next
      for (const listener of listeners) listener()
    },
    subscribe(listener) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
  }
}
