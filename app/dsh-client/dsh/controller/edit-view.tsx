// DSH names the file and draws the diffs of an `edit` only if the call has the stock arguments. So its own row is shown
// ours as a stock call, and gets the new problems below it.
import { useMemo } from 'react'
import { editCallOf } from '../../../../workers/engine/api/edit-call.ts'
import type { ClientAdapter } from '../../adapter.ts'
import { Guard, guarded } from '../../Guard.tsx'
import { Problems } from '../../problems/Problems.tsx'
import type { Context } from './api.ts'

const SLOT = 'tool.call.toolview'
/** Ahead of DSH's own row, and behind that of any plugin which replaces it. */
const PRIORITY = -0.5

interface Block {
  /** While the call runs. Once it has a result, the arguments are in `call`. */
  argsRaw?: string
  call?: { argsRaw: string } | null
  content?: { text?: string }[]
}

interface Props {
  toolName: string
  block: Block
  openFile?: unknown
}

function asStockCall({ toolName, block, openFile }: Props) {
  const files = editCallOf(toolName, block.call?.argsRaw ?? block.argsRaw)?.files
  if (!files) return { block, openFile }
  const path = { file_path: files.join(', ') }
  // The diffs are the result's, whatever these two texts are.
  const call = block.call && { ...block.call, argsRaw: JSON.stringify({ ...path, old_string: '', new_string: '' }) }
  const running = block.argsRaw?.includes('"old_string"') ? block : { ...block, argsRaw: JSON.stringify(path) }
  return { block: call ? { ...block, call } : running, openFile: files.length === 1 ? openFile : undefined }
}

export function drawEditDiffs({ slots }: Context, dsh: ClientAdapter) {
  function wrapStockRow(key: string) {
    const stock = slots.entries<Props>(SLOT).find(({ options }) => options.key === key && !options.priority)
    // Slots and stores have one owner, so a row that has its own cannot be lent them.
    if (!stock || stock.children || stock.store) return undefined
    const options = { name: SLOT, key, priority: PRIORITY, locale: stock.locale, inject: stock.inject }
    return slots.register(options, (props: Props) => {
      return (
        <>
          <stock.component {...props} {...useMemo(() => asStockCall(props), [props])} />
          <Guard>
            <Problems dsh={dsh} result={props.block.content?.map(({ text }) => text).join('\n') ?? ''} />
          </Guard>
        </>
      )
    })
  }

  for (const tool of ['edit', 'write']) {
    slots.inject(SLOT, () => {
      let remove: (() => void) | undefined
      const wrap = () => guarded(() => (remove ??= wrapStockRow(tool)))
      wrap()
      const stop = guarded(() => slots.subscribe(SLOT, wrap))
      return () => {
        stop?.()
        remove?.()
      }
    })
  }
}
