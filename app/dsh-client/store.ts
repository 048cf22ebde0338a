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

/** Gives each session a store of its own, made when it is first asked for. */
export function storesBySession<Value>(initial: (sessionId: string) => Value) {
  const stores = new Map<string, ReturnType<typeof createStore<Value>>>()
  return (sessionId: string) => {
    const store = stores.get(sessionId) ?? createStore(initial(sessionId))
    stores.set(sessionId, store)
    return store
  }
}
