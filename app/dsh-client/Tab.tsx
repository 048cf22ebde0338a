// Starting the app and reading a log take longer than a user should wait. So the frame for the next tab is started
// ahead, out of sight, and is told which session the user is looking at.
import { useEffect, useLayoutEffect, useRef } from 'react'
import type { BridgedFrame } from '../services/bridge.ts'
import type { ClientAdapter, SessionProps, TabProps } from './adapter.ts'
import { createFrame, PAUSE_MS } from './frame.ts'
import { arrival } from './turns/arrival.ts'

/** `box` also holds the note that stands in for a frame which cannot load. */
function startFrame(dsh: ClientAdapter) {
  const { promise, resolve: show } = Promise.withResolvers<string>()
  const box = document.body.appendChild(document.createElement('div'))
  box.className = 'forge-tab-box'
  const frame: BridgedFrame = box.appendChild(createFrame(dsh, promise))
  return { box, frame, show }
}

let next: ReturnType<typeof startFrame> | undefined
let timer: number | undefined

function prepareFor(dsh: ClientAdapter, sessionId: string) {
  clearTimeout(timer)
  timer = window.setTimeout(() => {
    if (document.querySelector('.forge-tab')) return
    const { messageForge: bridge } = (next ??= startFrame(dsh)).frame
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
    const { box, show } = next ?? startFrame(dsh)
    next = undefined
    // Only `moveBefore` keeps a frame loaded. Safari lacks it, and loads the frame again.
    holder.current?.['moveBefore' in box ? 'moveBefore' : 'insertBefore'](box, null)
    show(sessionId)
    return () => {
      box.remove()
      prepareFor(dsh, sessionId)
    }
  }, [dsh, sessionId])
  return <div ref={holder} className="forge-tab" />
}
