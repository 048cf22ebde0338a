import { useEffect, useRef } from 'react'
import type { SessionProps } from './adapter.ts'
import { createFrame } from './frame.ts'

export function Tab({ dsh, sessionId }: SessionProps) {
  const holder = useRef<HTMLDivElement>(null)
  useEffect(() => {
    const frame = createFrame(dsh, sessionId)
    holder.current?.append(frame)
    return () => frame.remove()
  }, [dsh, sessionId])
  return <div ref={holder} className="forge-tab" />
}
