// The words of the search language, which the page also needs to mark what was found.
/** A Chinese keyboard types curly quotes. */
const TOKEN = /(?:(role|tool|turn|tokens|is):)?(?:"([^"]*)"?|“([^”]*)”?|(\S+))/gi

/** Filters as a name and a value, in lower case, and the terms that must occur. */
export function splitSearch(text: string) {
  const filters: [name: string, value: string][] = []
  const terms: string[] = []
  for (const [, name, phrase, curlyPhrase, word] of text.matchAll(TOKEN)) {
    const value = phrase ?? curlyPhrase ?? word ?? ''
    if (name) filters.push([name.toLowerCase(), value.toLowerCase()])
    else if (value) terms.push(value)
  }
  return { filters, terms }
}

export const patternOf = (term: string) => term.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
