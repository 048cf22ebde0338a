// Short copies of a message's text, made anew after an edit.
import type { Message } from '../api/messages.ts'
import { isList, isObject } from '../json.ts'
import { textOf } from '../session/text.ts'

const TITLE_CHARACTERS = 60

/** An injected message also keeps its text in its source. */
export function restateSource({ source, content }: Message) {
  const text = textOf(content)
  const [first] = isList(source.sections) ? source.sections : []
  if (isObject(first)) source.sections = [{ ...first, text }]
  if (typeof source.summary === 'string' && !text.includes(source.summary)) source.summary = titleFrom(text)
}

export const titleFrom = (text: string) =>
  Array.from(
    text
      .trim()
      .slice(0, 4 * TITLE_CHARACTERS)
      .replace(/\s+/g, ' '),
  )
    .slice(0, TITLE_CHARACTERS)
    .join('')
    .trimEnd()
