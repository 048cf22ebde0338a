// Other files that may hold what a log has lost. They are kept only while the page is open.
import { shallowReactive } from 'vue'
import type { NamedFile } from '../../workers/engine/api/types.ts'

/** By the id of the log in the library. */
export const copiesOfLog = shallowReactive(new Map<string, NamedFile[]>())
