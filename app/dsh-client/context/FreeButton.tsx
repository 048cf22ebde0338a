// Free up context, beside DSH's context meter. It shows while there is something to save.
import { useEffect, useState } from 'react'
import { Icon } from '../ActionButton.tsx'
import type { SessionProps } from '../adapter.ts'
import { openDialog } from '../iframe.ts'
import { useIsRunning, useTexts } from '../hooks.ts'

/** The events that end a turn or apply an edit come in a burst. */
const QUIET_MS = 250
const ICON = 'M4 14h6v6M20 10h-6V4M14 10l7-7M3 21l7-7'
const TEXTS = {
  en: { free: 'Free up context', saves: (tokens: string) => `Saves ${tokens} tokens` },
  zh: { free: '释放上下文', saves: (tokens: string) => `可节省 ${tokens} token` },
}

/** While a turn runs it neither listens nor asks, and keeps the last figure. */
function useFreeableTokens({ dsh, sessionId }: SessionProps) {
  const isRunning = useIsRunning(dsh, sessionId)
  const [tokens, setTokens] = useState(0)
  useEffect(() => {
    if (isRunning) return
    let timer = 0
    function askSoon() {
      clearTimeout(timer)
      const own = (timer = window.setTimeout(() => {
        void dsh.call('edits.freeableTokens', { sessionId }).then((answer) => {
          if (timer === own) setTokens(answer.ok ? answer.value : 0)
        })
      }, QUIET_MS))
    }
    askSoon()
    const stop = dsh.watchSession(sessionId, askSoon)
    return () => {
      clearTimeout(timer)
      stop()
    }
  }, [dsh, sessionId, isRunning])
  return tokens
}

export function FreeButton({ dsh, sessionId }: SessionProps) {
  const { free, saves } = useTexts(dsh, TEXTS)
  const tokens = useFreeableTokens({ dsh, sessionId })
  if (!tokens) return null
  const amount = `~${tokens.toLocaleString('en', { notation: 'compact' }).replace('K', 'k')}`
  return (
    <button
      type="button"
      className="forge-action forge-free"
      aria-label={free}
      title={saves(amount)}
      onClick={({ detail }) => detail < 2 && void openDialog(dsh, sessionId, 'free-context')}
    >
      <Icon path={ICON} />
      <span>{free}</span>
      {amount}
    </button>
  )
}
