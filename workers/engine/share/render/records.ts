// Finds the texts of an entry that the conversation does not show, so that the log holds none that the page does not.
import { isList, isObject } from '../../json.ts'

const ID_KEY = /^id$|Id$/
/** DSH's own words, which say how the log is put together. */
const KEYWORD_KEY = /^(?:type|kind|role|form|state|reason|mediaType)$/
const KEYWORD = /^[a-z]{1,12}(?:[-/][a-z]{1,12}){0,2}$/

export class Records {
  readonly #listed = new Set<string>()
  #lines: string[] = []

  /** `shown` are the texts that were rendered for the entry. */
  add(data: unknown, shown: string[]) {
    const visit = (value: unknown, key: string, path: string): void => {
      if (isList(value)) for (const member of value) visit(member, key, path)
      else if (isObject(value)) for (const name in value) visit(value[name], name, key)
      else if (typeof value === 'string' && !ID_KEY.test(key) && !(KEYWORD_KEY.test(key) && KEYWORD.test(value))) {
        if (this.#listed.has(value) || shown.some((text) => text.includes(value))) return
        this.#listed.add(value)
        this.#lines.push(`${path ? `${path}.` : ''}${key}: ${value}`)
      }
    }
    visit(data, '', '')
  }

  /** What was found since the last call. */
  take() {
    const text = this.#lines.join('\n')
    this.#lines = []
    return text
  }
}
