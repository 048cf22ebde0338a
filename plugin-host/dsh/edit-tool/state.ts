import type { DshFacts } from '../../adapter.ts'

// The edit tool is a bundle of its own, so the status panel cannot share a variable with it.
const KEY = Symbol.for('message-forge.edit-tool')
const holder = globalThis as { [KEY]?: DshFacts['editTool'] }

export const editToolState = (holder[KEY] ??= { isLoaded: false })
