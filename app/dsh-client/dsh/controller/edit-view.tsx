// DSH draws the diffs of an `edit` only if the call has the stock arguments. Ours may be a patch or a list of edits, so
// DSH's own row is shown the call as a stock one.
import { useMemo } from 'react'
import { guarded } from '../../Guard.tsx'
import type { Context } from './api.ts'

const SLOT = 'tool.call.toolview'
/** Ahead of DSH's own row, and behind that of any plugin which replaces it. */
const PRIORITY = -0.5

interface Block {
  call?: { argsRaw: string } | null
  meta?: { diffs?: ({ path?: unknown; oldText?: unknown; newText?: unknown } | null)[] }
}

function argumentsOf(argsRaw: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(argsRaw) as object) }
  } catch {
    return {}
  }
}

function asStockCall(block: Block): Block {
  const first = block.meta?.diffs?.[0]
  if (!block.call || !first) return block
  const { file_path, old_string, new_string } = argumentsOf(block.call.argsRaw)
  if ([file_path, old_string, new_string].every((value) => typeof value === 'string')) return block
  const argsRaw = JSON.stringify({ file_path: first.path, old_string: first.oldText ?? '', new_string: first.newText })
  return { ...block, call: { ...block.call, argsRaw } }
}

export function drawEditDiffs({ slots }: Context) {
  slots.inject(SLOT, () => {
    let remove: (() => void) | undefined
    function wrapStockRow() {
      const stock = slots
        .entries<{ block: Block }>(SLOT)
        .find(({ options }) => options.key === 'edit' && !options.priority)
      // Slots and stores have one owner, so a row that has its own cannot be lent them.
      if (remove || !stock || stock.children || stock.store) return
      const options = { name: SLOT, key: 'edit', priority: PRIORITY, locale: stock.locale, inject: stock.inject }
      remove = slots.register(options, (props: { block: Block }) => (
        <stock.component {...props} block={useMemo(() => asStockCall(props.block), [props.block])} />
      ))
    }
    guarded(wrapStockRow)
    const stop = guarded(() => slots.subscribe(SLOT, () => guarded(wrapStockRow)))
    return () => {
      stop?.()
      remove?.()
    }
  })
}
