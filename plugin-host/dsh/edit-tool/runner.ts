// The bulk of the tool, which loads with the first session that has it.
import type { Config } from '../../edit-tool/config.ts'
import { Editor, type ReadLine } from '../../edit-tool/editor.ts'
import type { Call } from './call.ts'
import { openWorkspace } from './workspace.ts'

/** Tagging means loading the whole file, which paging through a huge log should not pay for. */
const MAX_TAGGED_MIB = 16

export type Runner = ReturnType<typeof createRunner>

export function createRunner(config: Config) {
  const editor = new Editor(config)
  return {
    edit: async (call: Call, args: unknown) => editor.edit(args, await openWorkspace(call, config), call.memory),
    afterRead: async (call: Call, path: string, lines: ReadLine[]) =>
      editor.afterRead(path, lines, await openWorkspace(call, config, MAX_TAGGED_MIB), call.memory),
    afterWrite: async (call: Call, path: string, before: string | undefined) =>
      editor.afterWrite(path, before, await openWorkspace(call, config), call.memory),
    dispose: () => editor.dispose(),
  }
}
