import { until, useEventListener } from '@vueuse/core'
import { isTyping } from '../../ui/typing.ts'
import { useStaging } from '../../services/staging.ts'
import { useCardEdits } from './card-edits.ts'
import { wantedFocus } from './card-focus.ts'
import { useCardList } from './card-list.ts'
import { useCardMarks } from './card-marks.ts'

export const KEY_HELP = [
  { keys: ['j', 'k'], does: 'keyMove' },
  { keys: ['[', ']'], does: 'keyTurn' },
  { keys: ['Home', 'End'], does: 'keyEnds' },
  { keys: ['Enter'], does: 'keyOpen' },
  { keys: ['e'], does: 'keyEdit' },
  { keys: ['x'], does: 'keyExclude' },
  { keys: ['t'], does: 'keyTrim' },
  { keys: ['d'], does: 'keyDiff' },
  { keys: ['Space'], does: 'keyMark' },
  { keys: ['J', 'K'], does: 'keyExtend' },
  { keys: ['u', 'U'], does: 'keyUndo' },
  { keys: ['Ctrl+Enter'], does: 'keyApply' },
  { keys: ['/'], does: 'search' },
  { keys: ['Esc'], does: 'keyBack' },
  { keys: ['?'], does: 'keys' },
] as const

type Keys = Record<string, () => unknown>

/** `screenKeys` are the keys whose effect lies outside the list. */
export function useCardKeys(screenKeys: Keys) {
  const [list, marks, edits, staging] = [useCardList(), useCardMarks(), useCardEdits(), useStaging()]
  const move = (step: number) => () => {
    const start = list.listed && list.startsAtEnd(list.listed.query) ? Infinity : 0
    list.selectAt(list.position < 0 ? start : list.position + step)
  }
  const extend = (step: number) => () => marks.extendTo(list.position + step)
  function show(tab: typeof list.tab, place?: typeof wantedFocus.value) {
    if (list.selected === undefined) return
    list.tab = tab
    list.inspect(list.selected)
    if (place) wantedFocus.value = place
  }
  const anywhere: Keys = {
    j: move(1),
    k: move(-1),
    ']': () => list.stepTurn(1),
    '[': () => list.stepTurn(-1),
    J: extend(1),
    K: extend(-1),
    e: () => show('edit', 'editor'),
    d: () => show('diff'),
    x: () => edits.toggleExcluded(marks.take()),
    t: () => edits.trim(marks.take()),
    u: staging.undo,
    U: staging.redo,
  }
  // Elsewhere these keys scroll, or move between tabs.
  const inList: Keys = {
    Enter: () => show(list.tab, 'inspector'),
    ArrowDown: move(1),
    ArrowUp: move(-1),
    'Shift+ArrowDown': extend(1),
    'Shift+ArrowUp': extend(-1),
    ' ': () => list.selected !== undefined && marks.toggle(list.selected),
    PageDown: move(10),
    PageUp: move(-10),
    Home: () => list.selectAt(0),
    End: () => list.selectAt(Infinity),
  }

  /** Keys that wait for the answer to a search, since the list still shows the cards of the one before. */
  const waiting: (() => unknown)[] = []
  async function onCurrentList(action: () => unknown) {
    if (waiting.push(action) > 1) return
    if (!list.isCurrent) await until(() => list.isCurrent).toBe(true)
    for (const next of waiting.splice(0)) next()
  }

  useEventListener('keydown', (event) => {
    const { key, target, ctrlKey, metaKey, altKey, shiftKey } = event
    // Some layouts type brackets with AltGr, which Windows reports as Ctrl and Alt.
    const isChord = (ctrlKey || metaKey || altKey) && !event.getModifierState('AltGraph')
    if (isChord || event.isComposing || event.defaultPrevented) return
    if (!(target instanceof Element) || target.closest('dialog, [role=menu]')) return
    if (isTyping(event) && !(key === 'Escape' && target.closest('aside'))) return
    // These keys are meant for an editor that is still loading.
    if (wantedFocus.value === 'editor' && key !== 'Escape') return
    const isOnList = target.matches('body, main, [role=feed], article')
    const action = anywhere[key] ?? (isOnList ? inList[shiftKey ? `Shift+${key}` : key] : undefined)
    if (!action && !screenKeys[key]) return
    event.preventDefault()
    if (action) void onCurrentList(action)
    else screenKeys[key]?.()
  })
}
