// After DSH 0.2.1, a system message's source may name its sections, each with the index of its block.
import type { EntryOf } from '../format/events.ts'
import { isCount, isList, isObject } from '../json.ts'
import type { Context } from './context.ts'

/** A system message without sections is valid in every DSH, so one whose sections do not fit loses them all. */
export function mendSections(entry: EntryOf<'system/message'>, context: Context) {
  const { message } = entry.data
  const { sections } = message.source
  const isInContent = (index: unknown) => index === undefined || (isCount(index) && index < message.content.length)
  const fits = (section: unknown) => isObject(section) && isInContent(section.contentIndex)
  if (sections === undefined || (isList(sections) && sections.every(fits))) return
  context.fixed('invalid-field', entry, { field: 'sections' }, sections)
  message.source = { ...context.dialect.systemSource }
}
