import { createStore } from '../store.ts'

/** Goes up with each restore that this page may have made. */
export const restores = createStore(0)
export const countRestore = () => restores.set(restores.get() + 1)
