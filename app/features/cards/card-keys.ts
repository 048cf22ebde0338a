import { useEventListener } from '@vueuse/core'
import { isTyping } from '../../ui/typing.ts'
import { useCardList } from './card-list.ts'

export const KEY_HELP = [
  { keys: ['j', 'k'], does: 'keyMove' },
  { keys: ['[', ']'], does: 'keyTurn' },
  { keys: ['Home', 'End'], does: 'keyEnds' },
  { keys: ['Enter'], does: 'keyOpen' },
  { keys: ['/'], does: 'search' },
  { keys: ['Esc'], does: 'keyBack' },
  { keys: ['?'], does: 'keys' },
] as const

type Keys = Record<string, () => unknown>

/** `screenKeys` are the keys whose effect lies outside the list. */
export function useCardKeys(screenKeys: Keys) {
  const list = useCardList()
  const move = (step: number) => () => {
    const start = list.listed && list.startsAtEnd(list.listed.query) ? Infinity : 0
    list.selectAt(list.position < 0 ? start : list.position + step)
  }
  const anywhere: Keys = {
    j: move(1),
    k: move(-1),
    ']': () => list.stepTurn(1),
    '[': () => list.stepTurn(-1),
    ...screenKeys,
  }
  // Elsewhere these keys scroll, or move between tabs.
  const inList: Keys = {
    ArrowDown: move(1),
    ArrowUp: move(-1),
    PageDown: move(10),
    PageUp: move(-10),
    Home: () => list.selectAt(0),
    End: () => list.selectAt(Infinity),
  }

  useEventListener('keydown', (event) => {
    const { key, target, ctrlKey, metaKey, altKey } = event
    // Some layouts type brackets with AltGr, which Windows reports as Ctrl and Alt.
    const isChord = (ctrlKey || metaKey || altKey) && !event.getModifierState('AltGraph')
    if (isChord || event.isComposing || event.defaultPrevented || isTyping(event)) return
    if (!(target instanceof Element) || target.closest('dialog, [role=menu]')) return
    const isOnList = target.matches('body, main, [role=feed], article')
    const action = anywhere[key] ?? (isOnList ? inList[key] : undefined)
    if (!action) return
    event.preventDefault()
    action()
  })
}
