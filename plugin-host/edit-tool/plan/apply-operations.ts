import { Blocks } from '../blocks/blocks.ts'
import { applyHunks } from '../patch/apply-hunks.ts'
import { within } from '../refusal.ts'
import { replace } from '../replace/replace.ts'
import type { Operation } from '../request/operation.ts'
import { newBudget } from '../syntax/trees.ts'
import type { Draft } from './draft.ts'

export function applyOperations(draft: Draft, operations: readonly Operation[], fuzzy: boolean): void {
  const repeats = new Set(operations.map(({ path }) => path)).size < operations.length
  const budget = newBudget()
  for (const [index, operation] of operations.entries()) {
    const file = draft.file(operation.path)
    within(repeats ? `${file.place.path}, edit ${index + 1}` : file.place.path, () => {
      if (operation.kind === 'delete') draft.remove(file)
      else if (operation.kind === 'create') draft.create(file, operation.content, operation.mayOverwrite)
      else if (operation.kind === 'replace') draft.update(file, replace(draft.read(file), operation, fuzzy))
      else {
        const text = draft.read(file)
        const blocks = new Blocks(text, file.place.path, budget)
        draft.update(file, applyHunks(text, blocks, operation.hunks, fuzzy), operation.moveTo)
      }
    })
  }
}
