import type { NamedFile } from './types.ts'

/** DSH's export has one main log, and the rest below `subagents/`. A folder that someone zipped has many main logs. */
export const isExportedSubagent = ({ name }: NamedFile) => /(^|\/)subagents\//.test(name)
