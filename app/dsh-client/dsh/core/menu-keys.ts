import { useEffect } from 'react'

const STEPS: Partial<Record<string, number>> = { ArrowDown: 1, ArrowUp: -1 }

/** DSH puts a menu at the end of its page and gives it no keys, so the keyboard alone would not reach it. */
export function useMenuKeys(isOpen: boolean, close: () => void) {
  useEffect(() => {
    if (!isOpen) return undefined
    const opener = document.activeElement as HTMLElement | null
    const items = () => [...document.querySelectorAll<HTMLElement>('[role=menu] [role=menuitem]')]

    function onKey(event: KeyboardEvent) {
      const [step, all] = [STEPS[event.key], items()]
      if (event.key === 'Tab') {
        opener?.focus()
        close()
      }
      if (!step || event.defaultPrevented) return
      event.preventDefault()
      all.at((all.indexOf(document.activeElement as HTMLElement) + step) % all.length)?.focus()
    }
    addEventListener('keydown', onKey)
    const placed = requestAnimationFrame(() => items()[0]?.focus({ preventScroll: true }))
    return () => {
      removeEventListener('keydown', onKey)
      cancelAnimationFrame(placed)
      if (document.activeElement === document.body) opener?.focus({ preventScroll: true })
    }
  }, [isOpen])
}
