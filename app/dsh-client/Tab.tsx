// Starting the app and reading a log take longer than a user should wait. So the iframe for the next tab is started
// ahead, out of sight, and is told which session the user is looking at.
import { useEffect, useLayoutEffect, useRef } from 'react'
import type { BridgedIframe } from '../services/bridge.ts'
import type { ClientAdapter, SessionProps, TabProps } from './adapter.ts'
import { createIframe, PAUSE_MS } from './iframe.ts'
import { arrival } from './turns/arrival.ts'

/** `box` also holds the note that stands in for an iframe which cannot load. */
function startIframe(dsh: ClientAdapter) {
  const { promise, resolve: show } = Promise.withResolvers<string>()
  const box = document.body.appendChild(document.createElement('div'))
  box.className = 'forge-tab-box'
  const iframe: BridgedIframe = box.appendChild(createIframe(dsh, promise))
  return { box, iframe, show }
}

let next: ReturnType<typeof startIframe> | undefined
let timer: number | undefined

function prepareFor(dsh: ClientAdapter, sessionId: string) {
  clearTimeout(timer)
  timer = window.setTimeout(() => {
    if (document.querySelector('.forge-tab')) return
    const { messageForge: bridge } = (next ??= startIframe(dsh)).iframe
    if (!bridge) return
    bridge.upcoming.sessionId = sessionId
    bridge.upcoming.onChange?.()
  }, PAUSE_MS)
}

/** Draws nothing. It stands with the composer only to learn which session is open. */
export function PrepareTab({ dsh, sessionId }: SessionProps) {
  useEffect(() => prepareFor(dsh, sessionId), [dsh, sessionId])
  return null
}

export function Tab({ dsh, sessionId, showChat }: TabProps) {
  const holder = useRef<HTMLDivElement>(null)
  useEffect(() => {
    // DSH opens a session on the tab where it was left, but a move to another attempt is a move in the chat.
    if (arrival.get()?.sessionId === sessionId) showChat()
  }, [sessionId])
  useLayoutEffect(() => {
    const { box, show } = next ?? startIframe(dsh)
    next = undefined
    // Only `moveBefore` keeps an iframe loaded. Safari lacks it, and loads the iframe again.
    holder.current?.['moveBefore' in box ? 'moveBefore' : 'insertBefore'](box, null)
    show(sessionId)
    return () => {
      box.remove()
      prepareFor(dsh, sessionId)
    }
  }, [dsh, sessionId])
  return <div ref={holder} className="forge-tab" />
}
