import type { DshFacts } from '../../adapter.ts'

/** The edit tool is a plugin of its own, and tells the status panel of itself here. */
export const editTool = { facts: (): DshFacts['editTool'] => ({ isLoaded: false }) }
